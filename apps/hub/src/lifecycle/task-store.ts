import type { Prisma, Transaction } from '@leeway/database';
import { isDeepStrictEqual } from 'node:util';
import { asTaskRow, OPEN, TASK_ROW, type TaskRow, UNFINISHED } from './task-row.js';

type Columns = Record<string, unknown>;

export interface TaskWrite {
  /** Undefined for a new task. */
  before: TaskRow | undefined;
  after: TaskRow;
  /** Columns that are not kept in memory, by the id of the task or attempt that they belong to. */
  large: ReadonlyMap<string, Columns>;
}

export async function loadTasks(tx: Transaction, where: Prisma.TaskWhereInput): Promise<TaskRow[]> {
  return (await tx.task.findMany({ ...TASK_ROW, where, orderBy: { sequence: 'asc' } })).map(asTaskRow);
}

export function loadLiveTasks(tx: Transaction): Promise<TaskRow[]> {
  return loadTasks(tx, { OR: [UNFINISHED, { attempts: { some: OPEN } }] });
}

export async function lastChangedAt(tx: Transaction): Promise<Date> {
  return (await tx.task.aggregate({ _max: { changedAt: true } }))._max.changedAt ?? new Date(0);
}

/** At most four statements, however many tasks. Answers with the sequence that each new task was given. */
export async function storeTasks(tx: Transaction, writes: TaskWrite[], changedAt: Date): Promise<Map<string, number>> {
  const tasks = { added: [] as Columns[], changed: [] as Columns[] };
  const attempts = { added: [] as Columns[], changed: [] as Columns[] };
  for (const { before, after, large } of writes) {
    const { attempts: rows, sequence, ...task } = after;
    tasks[before ? 'changed' : 'added'].push({ ...difference(before, task), ...large.get(task.id), changedAt });
    for (const [index, attempt] of rows.entries()) {
      const stored = before?.attempts[index];
      if (isDeepStrictEqual(stored, attempt)) continue;
      attempts[stored ? 'changed' : 'added'].push({ ...difference(stored, attempt), ...large.get(attempt.id) });
    }
  }
  const added = await insert(tx, 'Task', tasks.added);
  await update(tx, 'Task', tasks.changed);
  await insert(tx, 'Attempt', attempts.added);
  await update(tx, 'Attempt', attempts.changed);
  return new Map(added.map(({ id, sequence }) => [id, sequence]));
}

function difference(before: object | undefined, after: object): Columns {
  const isNews = ([key, value]: [string, unknown]): boolean =>
    !before || key === 'id' || !isDeepStrictEqual(Reflect.get(before, key), value);
  return Object.fromEntries(Object.entries(after).filter(isNews));
}

/** The names come from this module's own rows, and every value travels as a parameter. */
function columnsOf(rows: Columns[]): string {
  return [...new Set(rows.flatMap((row) => Object.keys(row)))].map((name) => `"${name}"`).join();
}

async function insert(
  tx: Transaction,
  table: 'Task' | 'Attempt',
  rows: Columns[],
): Promise<{ id: string; sequence: number }[]> {
  if (rows.length === 0) return [];
  const columns = columnsOf(rows);
  return tx.$queryRawUnsafe(
    `INSERT INTO public."${table}" (${columns})
     SELECT ${columns} FROM jsonb_populate_recordset(NULL::public."${table}", $1::jsonb) RETURNING id, sequence`,
    JSON.stringify(rows),
  );
}

async function update(tx: Transaction, table: 'Task' | 'Attempt', rows: Columns[]): Promise<void> {
  if (rows.length === 0) return;
  const columns = columnsOf(rows);
  await tx.$executeRawUnsafe(
    `UPDATE public."${table}" stored
     SET (${columns}) = (SELECT ${columns} FROM jsonb_populate_record(stored, $1::jsonb -> stored.id))
     WHERE stored.id = ANY($2::text[])`,
    JSON.stringify(Object.fromEntries(rows.map((row) => [row.id, row]))),
    rows.map(({ id }) => id),
  );
}
