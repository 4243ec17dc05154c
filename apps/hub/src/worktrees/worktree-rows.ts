import type { Database, Prisma } from '@leeway/database';
import type { TaskStatus } from '@leeway/protocol';
import type { WorktreeTask } from './worktree-view.js';

const SELECT = {
  id: true,
  sequence: true,
  leadId: true,
  status: true,
  worktreeId: true,
  spec: true,
  attempts: { select: { worktree: true }, orderBy: { sequence: 'asc' } },
} as const satisfies Prisma.TaskSelect;

export interface WorktreeRow extends WorktreeTask {
  id: string;
  sequence: number;
  leadId: string | null;
  status: TaskStatus;
}

/** Newest first. */
export async function worktreeRows(
  database: Database,
  where: Prisma.TaskWhereInput,
  take?: number,
): Promise<WorktreeRow[]> {
  const rows = await database.task.findMany({ where, select: SELECT, orderBy: { sequence: 'desc' }, take });
  return rows as unknown as WorktreeRow[];
}
