import { Prisma, type Transaction } from '@leeway/database';
import type { Placement, Settings, Task } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { Bookings } from '../hires/bookings.js';
import type { SeatOption } from '../hires/seat-choices.js';
import type { MachineDirectory } from '../machines/machine-directory.js';
import type { Decision } from '../placement/decide.js';
import { type Backlog, NO_BACKLOG } from '../placement/outlook.js';
import type { WakeDraft } from '../wakes/wakes.service.js';
import { asTaskRow, type AttemptRow, OPEN, TASK_ROW, type TaskRow } from './task-row.js';
import { presentTask } from './task-view.js';

type TaskPatch = Partial<Omit<TaskRow, 'attempts' | 'spec'>> & { placement?: Placement };
type NewAttempt = Pick<AttemptRow, 'id' | 'machineId' | 'machineName' | 'cwd' | 'accountChoice'>;

const JSON_COLUMNS = new Set(['waiting', 'accountChoice', 'peak']);

/** One transaction's work on tasks. It writes only what differs, and gathers the news to give after the commit. */
export class TaskChange {
  /** Machines whose orders have changed. */
  readonly hinted = new Set<string>();
  readonly wakes: WakeDraft[] = [];
  /** Tasks that ask the same get the same answer, until an attempt comes or goes. Deciding is slow in a large fleet. */
  readonly decisions = new Map<string, Decision<SeatOption>>();
  placesOpened = false;
  private readonly loaded = new Map<string, { task: TaskRow; shown: Task | null }>();
  private readonly chains = new Map<string, TaskRow[]>();
  private backlogs: Map<string, Backlog> | null = null;

  constructor(
    readonly bookings: Bookings,
    readonly machines: MachineDirectory,
    readonly settings: Settings,
    readonly now: Date,
  ) {}

  get tx(): Transaction {
    return this.bookings.tx;
  }

  /** In line order. A task is one object, however often it is found. */
  async find(where: Prisma.TaskWhereInput): Promise<TaskRow[]> {
    const rows = await this.tx.task.findMany({ ...TASK_ROW, where, orderBy: { sequence: 'asc' } });
    return rows.map(asTaskRow).map((task) => this.loaded.get(task.id)?.task ?? this.keep(task, presentTask(task)));
  }

  /** The other tasks that `after` joins it to. */
  async chainOf({ id, chainId }: TaskRow): Promise<TaskRow[]> {
    if (chainId === null) return [];
    const chain = this.chains.get(chainId) ?? (await this.find({ chainId }));
    this.chains.set(chainId, chain);
    return chain.filter((task) => task.id !== id);
  }

  async create(data: Prisma.TaskUncheckedCreateInput): Promise<TaskRow> {
    const row = await this.tx.task.create({ data, omit: TASK_ROW.omit });
    return this.keep(asTaskRow({ ...row, attempts: [] }), null);
  }

  async set(task: TaskRow, wanted: TaskPatch): Promise<void> {
    const patch = difference(task, wanted);
    if (!patch) return;
    if (patch.chainId) this.chains.clear();
    Object.assign(task, patch, { revision: task.revision + 1 });
    const data = { ...columns(patch), revision: task.revision };
    await this.tx.task.updateMany({ where: { id: task.id }, data });
  }

  async offer(task: TaskRow, offer: NewAttempt): Promise<void> {
    const { minutes } = task.estimate;
    const fields = { ...offer, taskId: task.id, state: 'offered' as const, minutes, offeredAt: this.now };
    const data = { ...fields, accountChoice: offer.accountChoice ?? Prisma.DbNull };
    task.attempts.push((await this.tx.attempt.create({ data })) as AttemptRow);
    this.countOn(offer.machineId, minutes);
    this.hinted.add(offer.machineId);
  }

  async setAttempt(task: TaskRow, attempt: AttemptRow, wanted: Partial<AttemptRow>): Promise<void> {
    const patch = difference(attempt, wanted);
    if (!patch) return;
    if (patch.wanted) this.hinted.add(attempt.machineId);
    if (patch.state === 'ended') this.backlogs = null;
    this.decisions.clear();
    const before = presentTask(task);
    Object.assign(attempt, patch);
    await this.tx.attempt.updateMany({ where: { id: attempt.id }, data: columns(patch) });
    if (!isDeepStrictEqual(before, presentTask(task))) await this.set(task, { revision: task.revision + 1 });
  }

  async backlog(): Promise<ReadonlyMap<string, Backlog>> {
    return (this.backlogs ??= await backlogsIn(this.tx));
  }

  /** Counts a task that is on its way to a machine. */
  countOn(machineId: string, minutes: number): void {
    this.decisions.clear();
    const backlog = this.backlogs?.get(machineId) ?? NO_BACKLOG;
    this.backlogs?.set(machineId, { attempts: backlog.attempts + 1, minutes: backlog.minutes + minutes });
  }

  /** The tasks that would now be shown differently. */
  changed(): Task[] {
    return [...this.loaded.values()].flatMap(({ task, shown }) => {
      const now = task.revision === shown?.revision ? shown : presentTask(task);
      return isDeepStrictEqual({ ...now, revision: 0 }, { ...shown, revision: 0 }) ? [] : [now];
    });
  }

  private keep(task: TaskRow, shown: Task | null): TaskRow {
    this.loaded.set(task.id, { task, shown });
    return task;
  }
}

export async function backlogsIn(tx: Transaction): Promise<Map<string, Backlog>> {
  const groups = await tx.attempt.groupBy({ by: 'machineId', where: OPEN, _count: true, _sum: { minutes: true } });
  return new Map(
    groups.map(({ machineId, _count, _sum }) => [machineId, { attempts: _count, minutes: _sum.minutes ?? 0 }]),
  );
}

/** The fields that would change, or null if none would. One that is `undefined` is left as it is. */
function difference<Patch extends object>(row: object, patch: Patch): Partial<Patch> | null {
  const entries = Object.entries(patch).filter(
    ([key, value]) => value !== undefined && !isDeepStrictEqual(Reflect.get(row, key), value),
  );
  return entries.length > 0 ? (Object.fromEntries(entries) as Partial<Patch>) : null;
}

function columns(patch: object): Record<string, never> {
  const entries = Object.entries(patch).map(([key, value]) => [
    key,
    value === null && JSON_COLUMNS.has(key) ? Prisma.DbNull : (value as unknown),
  ]);
  return Object.fromEntries(entries) as Record<string, never>;
}
