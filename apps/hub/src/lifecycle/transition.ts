import { abandon, endAttempt, endInLine, skipOnMachine } from './endings.js';
import { formerAttemptHears } from './former-attempts.js';
import { amend, askBack, askToStop, noteListed, noteQueued, noteStarted, noteUnheard, offer, stay } from './moves.js';
import type { Rules, TaskEvent, TaskEvents, Transition } from './task-events.js';
import type { EndedPhase, InLine, OnMachine, Phase, TaskState } from './task-state.js';

type Row<In extends Phase> = {
  [Type in keyof TaskEvents]?: (task: TaskState<In>, event: TaskEvent<Type>, rules: Rules) => Transition;
};

const ON_A_MACHINE: Row<OnMachine> = {
  started: noteStarted,
  ended: endAttempt,
  stop: askToStop,
  skip: skipOnMachine,
  unheard: noteUnheard,
  listed: noteListed,
  abandon,
  amend,
};

/** What each event does in each phase. One that is not listed comes twice, or late, and changes nothing. */
const TABLE: { 'in-line': Row<InLine>; ended: Row<EndedPhase> } & Record<OnMachine['name'], Row<OnMachine>> = {
  'in-line': {
    wait: stay,
    offer,
    stop: endInLine('stopped'),
    skip: endInLine('skipped'),
    fail: endInLine('failed'),
    amend,
  },
  offered: { ...ON_A_MACHINE, queued: noteQueued, withdraw: askBack },
  queued: { ...ON_A_MACHINE, queued: noteQueued, withdraw: askBack },
  running: ON_A_MACHINE,
  ended: { amend },
};

/** The whole lifecycle. It is pure: `TaskChange` stores the task and carries out the effects. */
export function transition(task: TaskState, event: TaskEvent, rules: Rules): Transition {
  const { phase } = task;
  if ('attemptId' in event && !('attempt' in phase && phase.attempt.id === event.attemptId)) {
    return formerAttemptHears(task, event, rules);
  }
  // The table's type pairs each handler with its phase and event, which a lookup cannot show.
  const handle = TABLE[phase.name][event.type] as typeof transition | undefined;
  return handle?.(task, event, rules) ?? { task, effects: [] };
}
