import { type Database, Prisma } from '@leeway/database';
import { type DigestTask, LIMITS, type TaskStatus } from '@leeway/protocol';
import { asTaskRow, TASK_ROW } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { isVisible, type Period, within } from './period.js';

const { sql } = Prisma;

/** A `done` task has a reason only when it was refused something, or something was cut short. */
const IS_UNDECIDED = sql`((t.status IN ('failed', 'lost') OR (t.status = 'done' AND t.reason IS NOT NULL))
  AND NOT EXISTS (SELECT FROM "Task" later WHERE later."continuesId" = t.id))`;

/** How many ended each way in the period, and how many have yet to end. */
export async function countTasks(
  database: Database,
  period: Period,
): Promise<Record<TaskStatus | 'undecided', number>> {
  const rows = await database.$queryRaw<{ status: TaskStatus; tasks: number; undecided: number }[]>`
    SELECT t.status::text, count(*)::int AS tasks, count(*) FILTER (WHERE ${IS_UNDECIDED})::int AS undecided
    FROM "Task" t
    WHERE (t.status IN ('queued', 'running') OR ${within(sql`t."endHeardAt"`, period)}) AND ${isVisible(period)}
    GROUP BY t.status`;
  const counts = { queued: 0, running: 0, done: 0, failed: 0, stopped: 0, skipped: 0, lost: 0, undecided: 0 };
  for (const { status, tasks, undecided } of rows) {
    counts[status] = tasks;
    counts.undecided += undecided;
  }
  return counts;
}

/** The latest to end, either of those that need a decision or of the rest. */
export async function latestEnded(database: Database, period: Period, undecided: boolean): Promise<DigestTask[]> {
  const found = await database.$queryRaw<{ id: string }[]>`
    SELECT id FROM "Task" t
    WHERE ${within(sql`t."endHeardAt"`, period)} AND ${isVisible(period)} AND ${IS_UNDECIDED} = ${undecided}
    ORDER BY t."endHeardAt" DESC, t.sequence DESC LIMIT ${LIMITS.digestRows}`;
  const rows = await database.task.findMany({
    ...TASK_ROW,
    where: { id: { in: found.map(({ id }) => id) } },
    orderBy: [{ endHeardAt: 'desc' }, { sequence: 'desc' }],
  });
  return rows.map((row) => {
    const { id, title, status, condition, machine, lead, endedAt, changes } = presentTask(asTaskRow(row));
    const counts = changes && { fileCount: changes.fileCount, added: changes.added, removed: changes.removed };
    return { id, title, status, condition, machine, lead, endedAt, changes: counts };
  });
}
