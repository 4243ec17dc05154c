import type { Cost } from '@leeway/protocol';
import { expectedCost } from '../cost.js';
import { ADMISSION } from '../tuning.js';
import type { QueuedTask, ScheduleInput } from '../types.js';
import { type Conflict, FileClaims } from './file-claims.js';

/** Who goes first: what a parent waits for, since it holds memory meanwhile; then whoever has waited too long. */
export const URGENCY = { awaited: 0, overdue: 1, ordinary: 2 } as const;

/** A queued task, with what stays true of it for a whole pass. */
export interface Candidate {
  task: QueuedTask;
  cost: Cost;
  urgency: (typeof URGENCY)[keyof typeof URGENCY];
  conflict: Conflict | null;
}

/** The queue in the order that files are handed out: what parents wait for, then the oldest. */
export function formLine({ queued, working, nowMs }: ScheduleInput): Candidate[] {
  const claims = new FileClaims();
  const ahead = new Set(working.map(({ id }) => id));

  const join = (task: QueuedTask, urgency: Candidate['urgency']): Candidate => {
    const conflict = claims.conflictOf(task);
    // A task that waits for one behind it claims nothing, or the two could wait for each other.
    if (task.after.every(({ taskId }) => ahead.has(taskId))) {
      claims.claim(task);
      ahead.add(task.id);
    }
    return { task, cost: expectedCost(task), urgency, conflict };
  };

  const oldestFirst = queued.map(uniform).sort((one, other) => one.sequence - other.sequence);
  const awaited = awaitedByParents(oldestFirst);
  for (const task of working) if (!task.waitsForChildren) claims.claim(task);
  const line = oldestFirst.filter(({ id }) => awaited.has(id)).map((task) => join(task, URGENCY.awaited));
  // A waiting parent keeps its files from everyone but those, which it could never outlast.
  for (const task of working) if (task.waitsForChildren) claims.claim(task);
  for (const task of oldestFirst) {
    const isOverdue = nowMs - task.queuedAtMs >= ADMISSION.reserveAfterMs;
    if (!awaited.has(task.id)) line.push(join(task, isOverdue ? URGENCY.overdue : URGENCY.ordinary));
  }
  return line;
}

/** The ids of the children, and of all that they come after. A prerequisite is older than what it precedes. */
function awaitedByParents(oldestFirst: readonly QueuedTask[]): Set<string> {
  const awaited = new Set<string>();
  for (const { id, parentTaskId, after } of oldestFirst.toReversed()) {
    if (parentTaskId !== null) awaited.add(id);
    if (awaited.has(id)) for (const { taskId } of after) awaited.add(taskId);
  }
  return awaited;
}

/** V8 gives each object built by spreading a shape of its own, which makes every later read of it slow. */
function uniform(task: QueuedTask): QueuedTask & Record<keyof QueuedTask, unknown> {
  const { id, title, leadId, folder, estimate, provider, rememberedPeak } = task;
  const { batchId, sequence, queuedAtMs, after, parentTaskId } = task;
  return {
    id,
    title,
    leadId,
    folder,
    estimate,
    provider,
    rememberedPeak,
    batchId,
    sequence,
    queuedAtMs,
    after,
    parentTaskId,
  };
}
