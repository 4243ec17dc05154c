import type { Database, Prisma } from '@leeway/database';
import type { TaskRow } from '../lifecycle/task-row.js';
import type { Reported } from './worktree-view.js';

const SELECT = {
  id: true,
  sequence: true,
  leadId: true,
  status: true,
  after: true,
  worktreeId: true,
  spec: true,
  attempts: { select: { worktree: true }, orderBy: { sequence: 'asc' } },
} as const satisfies Prisma.TaskSelect;

export type WorktreeRow = Pick<TaskRow, Exclude<keyof typeof SELECT, 'attempts'>> & Reported;

/** Newest first. */
export async function worktreeRows(
  database: Database,
  where: Prisma.TaskWhereInput,
  take?: number,
): Promise<WorktreeRow[]> {
  const rows = await database.task.findMany({ where, select: SELECT, orderBy: { sequence: 'desc' }, take });
  return rows as unknown as WorktreeRow[];
}
