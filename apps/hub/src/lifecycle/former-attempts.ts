import { lostEvent, reportedEnd } from './endings.js';
import type { Effect, Rules, TaskEvent, Transition } from './task-events.js';
import type { AttemptRow } from './task-row.js';
import type { TaskState } from './task-state.js';

type AttemptEvent = Extract<TaskEvent, { attemptId: string }>;

/** News of an attempt that was skipped or given up goes on that attempt's record, and never moves its task. */
export function formerAttemptHears(task: TaskState, event: AttemptEvent, { now }: Rules): Transition {
  const before = task.former.find(({ id, state }) => id === event.attemptId && state !== 'ended');
  if (!before) return { task, effects: [] };
  const attempt = after(before, event, now);
  const effects: Effect[] = [];
  if (event.type === 'ended') effects.push({ type: 'release', attempt, outcome: event.outcome });
  if (event.type === 'listed' && event.missing) effects.push({ type: 'hint', machineId: attempt.machineId });
  return { task: { ...task, former: task.former.map((each) => (each === before ? attempt : each)) }, effects };
}

function after(attempt: AttemptRow, event: AttemptEvent, now: Date): AttemptRow {
  switch (event.type) {
    case 'queued':
      return attempt.state === 'offered' && !event.unstored ? { ...attempt, state: 'queued' } : attempt;
    case 'started':
      return { ...attempt, state: 'running', startedAt: attempt.startedAt ?? event.startedAt };
    case 'ended':
      return reportedEnd(attempt, event, now);
    case 'listed':
      return event.missing && attempt.doubted
        ? reportedEnd(attempt, lostEvent(attempt), now)
        : { ...attempt, doubted: event.missing };
  }
}
