import { type AttemptState, type AttemptUpdates, DAY_MS, type Waiting } from '@leeway/protocol';
import { sameWaiting } from '@leeway/scheduler';
import { hubTime } from '../machines/clock-skew.js';
import { endAttempt } from './outcomes.js';
import type { TaskChange } from './task-change.js';
import type { AttemptRow, TaskRow } from './task-row.js';
import { swelledWake } from './task-wakes.js';

/** No time that a machine means is further off. */
const HORIZON_MS = 365 * DAY_MS;

type OnHubClock = (instant: string) => Date;

/** An attempt only moves forwards, so a state that comes twice or late changes nothing. */
export async function applyUpdates(
  change: TaskChange,
  machineId: string,
  { sentAt, attempts: states }: AttemptUpdates,
  receivedAtMs: number,
): Promise<void> {
  const skewMs = Date.parse(sentAt) - receivedAtMs;
  const onHubClock: OnHubClock = (instant) => hubTime(instant, skewMs, receivedAtMs + HORIZON_MS);
  const tasks = await change.find({
    attempts: { some: { machineId, id: { in: states.map(({ attemptId }) => attemptId) } } },
  });
  const found = new Map(tasks.flatMap((task) => task.attempts.map((attempt) => [attempt.id, { task, attempt }])));

  for (const state of states) {
    const { task, attempt } = found.get(state.attemptId) ?? {};
    if (!task || attempt?.machineId !== machineId || attempt.state === 'ended') continue;
    await apply(change, task, attempt, state, onHubClock);
  }
}

async function apply(
  change: TaskChange,
  task: TaskRow,
  attempt: AttemptRow,
  state: AttemptState,
  onHubClock: OnHubClock,
): Promise<void> {
  const isCurrent = attempt.id === task.attemptId;
  const { estimate } = state;
  switch (state.state) {
    case 'queued': {
      if (attempt.state === 'running') return;
      if (!state.unstored) await change.setAttempt(task, attempt, { state: 'queued' });
      const waiting = state.waiting && corrected(state.waiting, onHubClock);
      const isNews = !sameWaiting(task.waiting, waiting, change.now.getTime());
      if (isCurrent) await change.set(task, { estimate, waiting: isNews ? waiting : undefined });
      return;
    }
    case 'running': {
      const startedAt = attempt.startedAt ?? onHubClock(state.startedAt);
      if (attempt.state !== 'running') change.bookings.start(attempt.id, startedAt.getTime());
      await change.setAttempt(task, attempt, { state: 'running', startedAt, peak: state.peak });
      if (!isCurrent) return;
      const running = { status: 'running' as const, waiting: null, startedAt: task.startedAt ?? startedAt };
      await change.set(task, { ...running, estimate, cwd: state.folder });
      if (state.swollen) change.wakes.push(swelledWake(task, attempt));
      return;
    }
    case 'ended': {
      if (isCurrent) await change.set(task, { estimate, cwd: state.folder });
      const startedAt = attempt.startedAt ?? (state.startedAt === null ? null : onHubClock(state.startedAt));
      const endedAt = new Date(Math.max(onHubClock(state.endedAt).getTime(), startedAt?.getTime() ?? 0));
      await endAttempt(change, task, attempt, state.outcome, { startedAt, endedAt, peak: state.peak });
    }
  }
}

function corrected({ retryAt, expectedAt, ...waiting }: Waiting, onHubClock: OnHubClock): Waiting {
  return {
    ...waiting,
    ...(retryAt && { retryAt: onHubClock(retryAt).toISOString() }),
    ...(expectedAt && { expectedAt: onHubClock(expectedAt).toISOString() }),
  };
}
