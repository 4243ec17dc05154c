import type { Outcome, OutcomeKind } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/excerpt';
import { endTask, type FinalStatus, STOPPED_ON_REQUEST } from './ending.js';
import { placeAgain } from './placing.js';
import type { TaskChange } from './task-change.js';
import { type AttemptRow, currentAttempt, runsOf, type TaskRow } from './task-row.js';
import { handedOnWake } from './task-wakes.js';

/** What each outcome makes of its task. `retry` counts against the bound; an attempt that never started does not. */
const SEQUELS: Record<OutcomeKind, FinalStatus | 'retry' | 'place-again'> = {
  done: 'done',
  failed: 'failed',
  'timed-out': 'failed',
  'out-of-memory': 'failed',
  stopped: 'stopped',
  lost: 'lost',
  limit: 'retry',
  slowed: 'retry',
  'signed-out': 'retry',
  skipped: 'skipped',
  withdrawn: 'place-again',
  refused: 'place-again',
};

const PROGRESS_CHARACTERS = 4000;

/** Records how an attempt ended, and decides what becomes of its task. */
export async function endAttempt(
  change: TaskChange,
  task: TaskRow,
  attempt: AttemptRow,
  outcome: Outcome,
  run: Partial<Pick<AttemptRow, 'state' | 'wanted' | 'startedAt' | 'endedAt' | 'peak'>> = {},
): Promise<void> {
  const { kind, reason, exitCode, sessionId, result, tokens } = outcome;
  const stopAsked = attempt.wanted === 'stop';
  const sequel = sequelOf(outcome, task);
  const progress =
    sequel === 'retry' && kind !== 'failed' && result ? excerpt(result, -PROGRESS_CHARACTERS) : undefined;
  const ended = { state: 'ended' as const, endedAt: change.now, outcome: kind, reason, exitCode, sessionId, progress };
  await change.setAttempt(task, attempt, { ...ended, tokens, ...run });
  change.bookings.end(attempt.id, { tokens, limit: kind === 'limit' ? (outcome.limit ?? {}) : undefined });
  if (attempt.id !== task.attemptId) return;

  const { endedAt, startedAt } = attempt;
  const said = { endedAt, exitCode, result, deniedTools: outcome.deniedTools };
  await change.set(task, { startedAt: task.startedAt ?? startedAt });
  if (sequel !== 'retry' && sequel !== 'place-again') {
    const why = stopAsked && sequel === 'stopped' ? STOPPED_ON_REQUEST : reason;
    return endTask(change, task, { ...said, status: sequel, reason: why });
  }
  if (stopAsked) return endTask(change, task, { ...said, status: 'stopped', reason: STOPPED_ON_REQUEST });
  const runs = runsOf(task).length;
  if (sequel === 'retry' && runs >= change.settings.tasks.maxAttempts) {
    const gaveUp = `Gave up after ${runs} ${runs === 1 ? 'attempt' : 'attempts'}. ${reason ?? ''}`.trim();
    return endTask(change, task, { ...said, status: kind === 'lost' ? 'lost' : 'failed', reason: gaveUp });
  }
  await requeue(change, task, attempt);
}

function sequelOf({ kind, resumed }: Outcome, { spec }: TaskRow): (typeof SEQUELS)[OutcomeKind] {
  // A vendor may refuse another account's transcript, and then a fresh session can still do the work.
  const deservesAnother = (kind === 'failed' && resumed) || (kind === 'lost' && spec.repeatable);
  return deservesAnother ? 'retry' : SEQUELS[kind];
}

/** For an attempt whose machine may still be running it: should that be heard from again, it is told to stop. */
export function abandon(change: TaskChange, task: TaskRow, attempt: AttemptRow, reason: string): Promise<void> {
  return endAttempt(change, task, attempt, { kind: 'lost', reason }, { state: attempt.state, wanted: 'stop' });
}

async function requeue(change: TaskChange, task: TaskRow, ended: AttemptRow): Promise<void> {
  await change.set(task, { status: 'queued', attemptId: null });
  const decision = await placeAgain(change, task);
  if (task.status !== 'queued') return;
  if (ended.outcome === 'refused' && decision?.refusal) {
    const { machineId, machineName, reason } = ended;
    await change.set(task, { machineId, machineName });
    return endTask(change, task, { status: 'failed', reason });
  }
  if (ended.outcome === 'limit' && ended.accountChoice) change.wakes.push(handedOnWake(task, ended));
  if (task.chainId !== null) await recallDependents(change, task);
}

/** A machine would wait for ever on a prerequisite that has gone to another. */
async function recallDependents(change: TaskChange, task: TaskRow): Promise<void> {
  change.placesOpened = true;
  for (const other of await change.chainOf(task)) {
    const attempt = currentAttempt(other);
    if (attempt?.wanted === 'run' && other.after.includes(task.id) && attempt.machineId !== task.machineId) {
      await change.setAttempt(other, attempt, { wanted: 'withdraw' });
    }
  }
}
