import type { Cost } from '@leeway/protocol';
import { expectedCost } from '../cost.js';
import { byPriorityAndAge, type Turn, urgencyOf } from '../line-order.js';
import { ADMISSION } from '../tuning.js';
import type { QueuedTask, ScheduleInput } from '../types.js';
import { type Conflict, FileClaims } from './file-claims.js';

/** A queued task, with what stays true of it for a whole pass. */
export interface Contender extends Turn {
  task: QueuedTask;
  cost: Cost;
  /** Room is kept for a child, for work of high priority, and for ordinary work that has waited too long. */
  mayReserve: boolean;
  conflict: Conflict | null;
}

/** The queue in the order that files are handed out: children, then by priority, then the oldest. */
export function formLine({ queued, working, nowMs }: ScheduleInput): Contender[] {
  const claims = new FileClaims();
  const ahead = new Set(working.map(({ id }) => id));
  const prerequisites = new Set<string>();
  for (const { after } of queued) for (const { taskId } of after) prerequisites.add(taskId);

  const join = (task: QueuedTask): Contender => {
    const conflict = claims.conflictOf(task);
    // A task that waits for one behind it claims nothing, or the two could wait for each other.
    if (task.after.every(({ taskId }) => ahead.has(taskId))) {
      claims.claim(task);
      if (prerequisites.has(task.id)) ahead.add(task.id);
    }
    const { leadId, sequence, priority } = task;
    const isChild = task.parentTaskId !== null;
    const isOverdue = !isChild && priority !== 'spare' && nowMs - task.queuedAtMs >= ADMISSION.reserveAfterMs;
    const urgency = urgencyOf({ isChild, priority, isOverdue });
    const mayReserve = isChild || isOverdue || priority === 'high';
    return { task, cost: expectedCost(task), urgency, leadId, sequence, mayReserve, conflict };
  };

  // Without the leads' turns, which change as tasks start: who gets a file must not.
  const inOrder = queued.toSorted(byPriorityAndAge);
  for (const task of working) if (!task.waitsForChildren) claims.claim(task);
  const children = inOrder.filter(({ parentTaskId }) => parentTaskId !== null).map(join);
  // A waiting parent keeps its files from everyone but the children, which it could never outlast.
  for (const task of working) if (task.waitsForChildren) claims.claim(task);
  return children.concat(inOrder.filter(({ parentTaskId }) => parentTaskId === null).map(join));
}
