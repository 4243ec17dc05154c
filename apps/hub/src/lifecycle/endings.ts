import type { Outcome, OutcomeKind } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import type { Effect, Rules, TaskEvent, Transition } from './task-events.js';
import { type AttemptRow, runsOf } from './task-row.js';
import { type FinalStatus, type InLine, NO_END, type OnMachine, type TaskEnd, type TaskState } from './task-state.js';

type Sequel = FinalStatus | 'retry' | 'place-again';

/** What each outcome makes of its task. `retry` counts against the bound on attempts; `place-again` does not. */
const SEQUELS: Record<OutcomeKind, Sequel> = {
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

const STOPPED_ON_REQUEST = 'Stopped on request';
const PROGRESS_CHARACTERS = 4000;

function sequelOf({ kind, resumed, setAside }: Outcome, repeatable = false): Sequel {
  if (setAside && kind !== 'done') return 'place-again';
  // A vendor may refuse another account's transcript, and then a fresh session can still do the work.
  const deservesAnother = (kind === 'failed' && resumed) || (kind === 'lost' && repeatable);
  return deservesAnother ? 'retry' : SEQUELS[kind];
}

/** Whether its task may have had another attempt, whatever the task allowed. */
export function goesOnAfter(outcome: Outcome): boolean {
  return ['retry', 'place-again'].includes(sequelOf(outcome));
}

function ended(
  task: TaskState,
  end: Partial<TaskEnd> & Pick<TaskEnd, 'status' | 'endedAt'>,
  effects: Effect[] = [],
): Transition {
  return {
    task: { ...task, phase: { name: 'ended', end: { ...NO_END, ...end } } },
    effects: [...effects, { type: 'announce-end' }],
  };
}

export function endInLine(status: FinalStatus) {
  return (
    task: TaskState<InLine>,
    { reason = STOPPED_ON_REQUEST }: { reason?: string | null },
    { now }: Rules,
  ): Transition => ended(task, { status, reason, endedAt: now });
}

export function skipOnMachine(task: TaskState<OnMachine>, { reason }: TaskEvent<'skip'>, { now }: Rules): Transition {
  const attempt: AttemptRow = { ...task.phase.attempt, wanted: 'stop' };
  return ended({ ...task, former: [...task.former, attempt] }, { status: 'skipped', reason, endedAt: now }, [
    { type: 'release', attempt },
    { type: 'hint', machineId: attempt.machineId },
  ]);
}

export function lostEvent(
  { id, machineName }: AttemptRow,
  reason = `${machineName} no longer has any record of it`,
): TaskEvent<'ended'> {
  return { type: 'ended', attemptId: id, outcome: { kind: 'lost', reason } };
}

/** An attempt with all that is reported of its end. */
export function reportedEnd(attempt: AttemptRow, event: TaskEvent<'ended'>, now: Date): AttemptRow {
  const { kind, reason, exitCode, sessionId, result, tokens, worktree, setAside } = event.outcome;
  const startedAt = attempt.startedAt ?? event.startedAt ?? null;
  const wasCutOff = SEQUELS[kind] === 'retry' || kind === 'lost';
  return {
    ...attempt,
    state: 'ended',
    startedAt,
    endedAt: new Date(Math.max((event.endedAt ?? now).getTime(), startedAt?.getTime() ?? 0)),
    peak: event.peak ?? attempt.peak,
    outcome: kind,
    reason: reason ?? null,
    exitCode: exitCode ?? null,
    sessionId: sessionId ?? null,
    tokens: tokens ?? null,
    worktree: worktree ?? null,
    excused: setAside !== undefined,
    progress: wasCutOff && result ? excerpt(result, -PROGRESS_CHARACTERS) : null,
  };
}

/** Records how the attempt ended. The task then ends too, or goes back to the line. */
export function endAttempt(before: TaskState<OnMachine>, event: TaskEvent<'ended'>, rules: Rules): Transition {
  const { outcome, estimate = before.facts.estimate, folder: cwd = before.facts.cwd } = event;
  const attempt = reportedEnd(before.phase.attempt, event, rules.now);
  const former = [...before.former, attempt];
  const runs = runsOf({ attempts: former });
  const startedAt = runs.find((run) => run.startedAt)?.startedAt ?? null;
  const task = { ...before, former, facts: { ...before.facts, estimate, cwd, startedAt } };
  const effects: Effect[] = [{ type: 'release', attempt, outcome }];

  const verdict = verdictOn(attempt, sequelOf(outcome, task.facts.spec.repeatable), runs, rules);
  if (!verdict) return { task: { ...task, phase: { name: 'in-line', waiting: null } }, effects };
  const { result = null, deniedTools = [] } = outcome;
  return ended(
    task,
    { ...verdict, endedAt: attempt.endedAt, exitCode: attempt.exitCode, result, deniedTools },
    effects,
  );
}

/** Null if the task gets another attempt. */
function verdictOn(
  { wanted, stopReason, reason, outcome }: AttemptRow,
  sequel: Sequel,
  runs: AttemptRow[],
  { maxAttempts }: Rules,
): Pick<TaskEnd, 'status' | 'reason'> | null {
  const wouldGoOn = sequel === 'retry' || sequel === 'place-again';
  if (wanted === 'stop' && (wouldGoOn || sequel === 'stopped')) {
    return { status: 'stopped', reason: stopReason ?? STOPPED_ON_REQUEST };
  }
  if (!wouldGoOn) return { status: sequel, reason };
  const counted = runs.filter(({ excused }) => !excused).length;
  if (sequel === 'place-again' || counted < maxAttempts) return null;
  const gaveUp = `Gave up after ${counted} ${counted === 1 ? 'attempt' : 'attempts'}. ${reason ?? ''}`.trim();
  return { status: outcome === 'lost' ? 'lost' : 'failed', reason: gaveUp };
}

/** The attempt stays open, so that its machine is told to stop it if that is heard from again. */
export function abandon(before: TaskState<OnMachine>, { reason }: TaskEvent<'abandon'>, rules: Rules): Transition {
  const { attempt } = before.phase;
  const { task, effects } = endAttempt(before, lostEvent(attempt, reason), rules);
  const former = task.former.map((each): AttemptRow =>
    each.id === attempt.id ? { ...each, state: attempt.state, wanted: 'stop' } : each,
  );
  return { task: { ...task, former }, effects: [...effects, { type: 'hint', machineId: attempt.machineId }] };
}
