import { type AttemptRow, runsOf, type TaskRow } from '../lifecycle/task-row.js';

/** A lost run is given up with whatever it did. */
function finishedRuns(task: TaskRow): AttemptRow[] {
  return runsOf(task).filter(({ outcome }) => outcome !== null && outcome !== 'lost');
}

/** Whether the hub has all that was done in a task's worktree, so that any machine can go on from it. */
export function isCarried(task: TaskRow): boolean {
  if (!task.spec.worktree) return false;
  const last = finishedRuns(task).at(-1);
  if (!last) return task.spec.session ? task.spec.session.carried === true : true;
  return last.worktree?.stranded === null && last.worktree.changes?.bundles !== null;
}

/** It starts from a named commit and from bundles, and needs nothing that only one machine has. */
export function travels(task: TaskRow): boolean {
  return task.spec.base !== undefined && isCarried(task);
}

/** An agent of 0.1.0 would start from its own HEAD, at the top of the project, and without the changes so far. */
export function needsWorktreeOrder({ spec, attempts }: Pick<TaskRow, 'spec' | 'attempts'>): boolean {
  const goesOn = spec.session?.carried === true || attempts.some(({ worktree }) => worktree !== null);
  return spec.base !== undefined || spec.subfolder !== undefined || goesOn;
}

/** The run that may have left edits in a plain folder. One that was turned away at its first request has not. */
export function editingRun(task: TaskRow): AttemptRow | undefined {
  if (task.spec.kind !== 'harness' || task.permission === 'read-only') return undefined;
  return finishedRuns(task).findLast(({ progress, tokens }) => progress !== null || Boolean(tokens?.output));
}
