import type { Waiting } from '@leeway/protocol';
import { sameWaiting } from '@leeway/scheduler';
import { endAttempt, lostEvent } from './endings.js';
import type { Effect, Rules, TaskEvent, Transition } from './task-events.js';
import type { AttemptRow } from './task-row.js';
import { type InLine, type OnMachine, onMachine, type TaskFacts, type TaskState } from './task-state.js';

const NOT_BEGUN = {
  state: 'offered',
  wanted: 'run',
  stopReason: null,
  doubted: false,
  unheardSince: null,
  silentSince: null,
  startedAt: null,
  endedAt: null,
  outcome: null,
  reason: null,
  exitCode: null,
  peak: null,
  tokens: null,
  excused: false,
  sessionId: null,
  progress: null,
  worktree: null,
} satisfies Partial<AttemptRow>;

/** It waits for another task to end, so it cannot start soon however much room there is. */
export function waitsItsTurn(waiting: Waiting | null): boolean {
  return waiting?.reason === 'after' || waiting?.reason === 'conflict';
}

export function amend(task: TaskState, { facts }: TaskEvent<'amend'>): Transition {
  return { task: { ...task, facts: { ...task.facts, ...facts } }, effects: [] };
}

export function stay(task: TaskState<InLine>, { waiting, placement }: TaskEvent<'wait'>): Transition {
  const facts = { ...task.facts, machineId: null, machineName: null, accountChoice: null };
  const effects = afterReturning(task);
  if (placement) effects.push({ type: 'record', placement });
  return { task: { ...task, facts, phase: { name: 'in-line', waiting } }, effects };
}

export function offer(task: TaskState<InLine>, event: TaskEvent<'offer'>, { now }: Rules): Transition {
  const { booked, placement, waiting = null } = event;
  const { id, ...where } = event.attempt;
  const { id: taskId, estimate } = task.facts;
  const decided = { decidedBy: placement?.decidedBy ?? null, minutes: estimate.minutes, offeredAt: now, waiting };
  const attempt = { ...NOT_BEGUN, id, taskId, ...where, ...decided };

  const effects: Effect[] = [{ type: 'hint', machineId: where.machineId }, ...afterReturning(task)];
  const worked = task.former.findLast(({ startedAt, excused, progress }) => startedAt && (!excused || progress));
  // The wake of a hand-on that is made at once names the vendor itself.
  if (
    worked &&
    worked.accountChoice?.harness !== where.accountChoice?.harness &&
    !effects.some(({ type }) => type === 'wake')
  ) {
    effects.push({ type: 'wake', kind: 'other-vendor', attempt: worked });
  }
  if (booked) effects.push({ type: 'book', attempt });
  if (placement) effects.push({ type: 'record', placement, attemptId: id });
  return { task: { ...task, facts: { ...task.facts, ...where }, phase: onMachine(attempt) }, effects };
}

/** What waits for the line's first word on a task that has come back from a machine. */
function afterReturning({ phase, former }: TaskState<InLine>): Effect[] {
  const attempt = former.at(-1);
  if (!attempt || phase.waiting !== null) return [];
  const effects: Effect[] = [{ type: 'recall-dependents' }];
  if (attempt.outcome === 'limit' && attempt.accountChoice && !attempt.excused) {
    effects.push({ type: 'wake', kind: 'handed-on', attempt });
  }
  return effects;
}

function withAttempt(
  task: TaskState<OnMachine>,
  patch: Partial<AttemptRow>,
  facts?: Partial<TaskFacts>,
): TaskState<OnMachine> {
  return { ...task, facts: { ...task.facts, ...facts }, phase: onMachine({ ...task.phase.attempt, ...patch }) };
}

function ordered(task: TaskState<OnMachine>, patch: Partial<AttemptRow>): Transition {
  return { task: withAttempt(task, patch), effects: [{ type: 'hint', machineId: task.phase.attempt.machineId }] };
}

/** A task that a machine has is stopped only once that machine says so. */
export function askToStop(task: TaskState<OnMachine>, { reason }: TaskEvent<'stop'>): Transition {
  return ordered(task, { wanted: 'stop', stopReason: task.phase.attempt.stopReason ?? reason ?? null });
}

export function askBack(task: TaskState<OnMachine>): Transition {
  return task.phase.attempt.wanted === 'run' ? ordered(task, { wanted: 'withdraw' }) : { task, effects: [] };
}

export function noteUnheard(task: TaskState<OnMachine>, { since }: TaskEvent<'unheard'>): Transition {
  return { task: withAttempt(task, { unheardSince: since }), effects: [] };
}

/** A list may be an old one that came late, so the machine is asked again before an attempt is called lost. */
export function noteListed(task: TaskState<OnMachine>, { missing }: TaskEvent<'listed'>, rules: Rules): Transition {
  const { attempt } = task.phase;
  if (!missing) return { task: withAttempt(task, { doubted: false }), effects: [] };
  return attempt.doubted ? endAttempt(task, lostEvent(attempt), rules) : ordered(task, { doubted: true });
}

export function noteQueued(task: TaskState<OnMachine>, event: TaskEvent<'queued'>, { now }: Rules): Transition {
  const { attempt } = task.phase;
  const { estimate = task.facts.estimate } = event;
  const waiting = sameWaiting(attempt.waiting, event.waiting, now.getTime()) ? attempt.waiting : event.waiting;
  const state = event.unstored ? attempt.state : 'queued';
  return {
    task: withAttempt(task, { state, waiting, unheardSince: null }, { estimate }),
    effects: waitsItsTurn(waiting) ? [{ type: 'release', attempt }] : [],
  };
}

export function noteStarted(task: TaskState<OnMachine>, event: TaskEvent<'started'>): Transition {
  const { facts, phase } = task;
  const { estimate = facts.estimate, folder: cwd = facts.cwd, peak = phase.attempt.peak } = event;
  const startedAt = phase.attempt.startedAt ?? event.startedAt;
  const silentSince = event.silentSince ? (phase.attempt.silentSince ?? event.silentSince) : null;
  const next = withAttempt(
    task,
    { state: 'running', startedAt, peak, silentSince, waiting: null, unheardSince: null },
    { estimate, cwd, startedAt: facts.startedAt ?? startedAt },
  );
  const { attempt } = next.phase;
  const effects: Effect[] = [{ type: 'book', attempt }];
  if (event.swollen) effects.push({ type: 'wake', kind: 'task-swelled', attempt });
  if (silentSince) effects.push({ type: 'wake', kind: 'task-silent', attempt });
  return { task: next, effects };
}
