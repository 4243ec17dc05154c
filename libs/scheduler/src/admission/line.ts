import type { Cost } from '@leeway/protocol';
import { expectedCost } from '../cost.js';
import { ADMISSION } from '../tuning.js';
import type { QueuedTask, ScheduleInput } from '../types.js';
import { type Conflict, FileClaims } from './file-claims.js';

/** Who goes first: a child, whose parent holds memory until it ends; then whoever has waited too long. */
export const URGENCY = { child: 0, overdue: 1, ordinary: 2 } as const;

/** A queued task, with what stays true of it for a whole pass. */
export interface Candidate {
  task: QueuedTask;
  cost: Cost;
  urgency: (typeof URGENCY)[keyof typeof URGENCY];
  conflict: Conflict | null;
}

/** The queue in the order that files are handed out: children, then the oldest. */
export function formLine({ queued, working, nowMs }: ScheduleInput): Candidate[] {
  const claims = new FileClaims();
  const ahead = new Set(working.map(({ id }) => id));
  const prerequisites = new Set<string>();
  for (const { after } of queued) for (const { taskId } of after) prerequisites.add(taskId);

  const join = (task: QueuedTask): Candidate => {
    const conflict = claims.conflictOf(task);
    // A task that waits for one behind it claims nothing, or the two could wait for each other.
    if (task.after.every(({ taskId }) => ahead.has(taskId))) {
      claims.claim(task);
      if (prerequisites.has(task.id)) ahead.add(task.id);
    }
    return { task, cost: expectedCost(task), urgency: urgencyOf(task, nowMs), conflict };
  };

  const oldestFirst = queued.toSorted((one, other) => one.sequence - other.sequence);
  for (const task of working) if (!task.waitsForChildren) claims.claim(task);
  const children = oldestFirst.filter(({ parentTaskId }) => parentTaskId !== null).map(join);
  // A waiting parent keeps its files from everyone but the children, which it could never outlast.
  for (const task of working) if (task.waitsForChildren) claims.claim(task);
  return children.concat(oldestFirst.filter(({ parentTaskId }) => parentTaskId === null).map(join));
}

function urgencyOf({ parentTaskId, queuedAtMs }: QueuedTask, nowMs: number): Candidate['urgency'] {
  if (parentTaskId !== null) return URGENCY.child;
  return nowMs - queuedAtMs >= ADMISSION.reserveAfterMs ? URGENCY.overdue : URGENCY.ordinary;
}
