import { type Base, branchOf, type Task, type WorktreeReport } from '@leeway/protocol';

/** The part of a task's row that tells of its worktree. */
export interface WorktreeTask {
  worktreeId: string | null;
  spec: { base?: Base };
  /** Oldest first. */
  attempts: { worktree: WorktreeReport | null }[];
}

/** Each report covers all that was done in the worktree, so the last one speaks for the task. */
export function lastReport({ attempts }: Pick<WorktreeTask, 'attempts'>): WorktreeReport | null {
  return attempts.findLast(({ worktree }) => worktree !== null)?.worktree ?? null;
}

export function presentWorktree(task: WorktreeTask): Pick<Task, 'changes' | 'check' | 'worktree'> {
  const { worktreeId: id, spec } = task;
  const { changes = null, check = null, notes = [], stranded = null } = lastReport(task) ?? {};
  const base = spec.base?.commit ?? null;
  return { changes, check, worktree: id === null ? null : { id, branch: branchOf(id), base, notes, stranded } };
}
