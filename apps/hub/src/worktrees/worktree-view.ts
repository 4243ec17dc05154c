import { branchOf, type Task, type WorktreeReport } from '@leeway/protocol';
import type { TaskRow } from '../lifecycle/task-row.js';

export interface Reported {
  /** Oldest first. */
  attempts: { worktree: WorktreeReport | null }[];
}

/** Each report covers all that was done in the worktree, so the last one speaks for the task. */
function lastReport({ attempts }: Reported): WorktreeReport | null {
  return attempts.findLast(({ worktree }) => worktree !== null)?.worktree ?? null;
}

/** No report is not the same as no changes: its machine was lost, or its agent is too old to send them. */
function unreported({ worktreeId, cwd, machineName, endedAt }: TaskRow): string | null {
  const wasMade = worktreeId !== null && cwd?.includes(worktreeId);
  return wasMade && endedAt
    ? `Nothing came back from ${machineName ?? 'its machine'}. Any changes are in ${cwd ?? ''} there.`
    : null;
}

export function presentWorktree(task: TaskRow): Pick<Task, 'changes' | 'check' | 'worktree'> {
  const { worktreeId: id, spec } = task;
  const { changes = null, check = null, notes = [], stranded = unreported(task) } = lastReport(task) ?? {};
  const base = spec.base?.commit ?? null;
  return { changes, check, worktree: id === null ? null : { id, branch: branchOf(id), base, notes, stranded } };
}
