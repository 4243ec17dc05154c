import { type AttemptState, type AttemptUpdates, DAY_MS, type Waiting } from '@leeway/protocol';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskEvent } from '../lifecycle/task-events.js';
import { advanceLine } from '../line/advance.js';
import { hubTime } from '../machines/clock-skew.js';
import { openAttemptsOn } from './open-attempts.js';

/** No time that a machine means is further off. */
const HORIZON_MS = 365 * DAY_MS;

type OnHubClock = (instant: string) => Date;

/** An attempt only moves forwards, so a state that comes twice or late changes nothing. */
export function applyUpdates(
  change: TaskChange,
  machineId: string,
  { sentAt, attempts: states }: AttemptUpdates,
  receivedAtMs: number,
): void {
  const onHubClock = correctionOf(sentAt, receivedAtMs);
  const tasks = new Map(openAttemptsOn(machineId, change.tasks).map(({ task, attempt }) => [attempt.id, task]));
  for (const state of states) {
    const task = tasks.get(state.attemptId);
    if (task) change.apply(task, eventOf(state, onHubClock));
  }
  if (change.lineMayMove) advanceLine(change);
}

export function correctionOf(sentAt: string, receivedAtMs: number): OnHubClock {
  const skewMs = Date.parse(sentAt) - receivedAtMs;
  return (instant) => hubTime(instant, skewMs, receivedAtMs + HORIZON_MS);
}

export function eventOf(state: AttemptState, onHubClock: OnHubClock): TaskEvent {
  const ifKnown = (instant: string | null | undefined): Date | undefined => (instant ? onHubClock(instant) : undefined);
  switch (state.state) {
    case 'queued':
      return { ...state, type: 'queued', waiting: state.waiting && corrected(state.waiting, onHubClock) };
    case 'running':
      return {
        ...state,
        type: 'started',
        startedAt: onHubClock(state.startedAt),
        silentSince: ifKnown(state.silentSince),
      };
    case 'ended':
      return { ...state, type: 'ended', startedAt: ifKnown(state.startedAt), endedAt: onHubClock(state.endedAt) };
  }
}

function corrected({ retryAt, expectedAt, ...waiting }: Waiting, onHubClock: OnHubClock): Waiting {
  return {
    ...waiting,
    ...(retryAt && { retryAt: onHubClock(retryAt).toISOString() }),
    ...(expectedAt && { expectedAt: onHubClock(expectedAt).toISOString() }),
  };
}
