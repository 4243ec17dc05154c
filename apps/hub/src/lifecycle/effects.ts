import type { TaskStatus } from '@leeway/protocol';
import type { TaskChange } from './task-change.js';
import type { Effect, TaskEvent } from './task-events.js';
import { type AttemptRow, currentAttempt, runsOf, type TaskRow } from './task-row.js';
import { ATTEMPT_WAKES, endedWake } from './task-wakes.js';

/** An event that one task's transition brings on another. */
export interface FollowUp {
  task: TaskRow;
  event: TaskEvent;
}

const DID_NOT_SUCCEED: Partial<Record<TaskStatus, string>> = {
  failed: 'failed',
  stopped: 'was stopped',
  skipped: 'was skipped',
  lost: 'was lost',
};

/** Why what comes after this task cannot run. Null while it still may. */
export function skipReason({ status, title }: TaskRow): string | null {
  const fate = DID_NOT_SUCCEED[status];
  return fate ? `It comes after “${title}”, which ${fate}` : null;
}

/** Where a task has left work behind. */
export function ranOn(task: TaskRow): AttemptRow | undefined {
  return runsOf(task).findLast(({ outcome }) => outcome !== 'lost');
}

/** `task` is as its transition left it. */
export function carryOut(effect: Effect, task: TaskRow, change: TaskChange): FollowUp[] {
  switch (effect.type) {
    case 'book':
      book(effect.attempt, task, change);
      return [];
    case 'release':
      release(effect, change);
      return [];
    case 'hint':
      change.hinted.add(effect.machineId);
      return [];
    case 'wake':
      change.wakes.push(ATTEMPT_WAKES[effect.kind](task, effect.attempt));
      return [];
    case 'record':
      change.record(effect.attemptId ?? task.id, { placement: effect.placement });
      return [];
    case 'recall-dependents':
      return change.tasks
        .by('prerequisite', task.id)
        .filter((other) => currentAttempt(other)?.machineId !== task.machineId)
        .map((other) => ({ task: other, event: { type: 'withdraw' } }));
    case 'announce-end':
      return announceEnd(task, change);
  }
}

function book(attempt: AttemptRow, { leadId, priority }: TaskRow, { bookings }: TaskChange): void {
  const { id, machineId, accountChoice: choice, minutes, startedAt } = attempt;
  if (!choice) return;
  if (!bookings.has(id))
    bookings.book({ machineId, choice, minutes }, { id, kind: 'task', leadId, isSpare: priority === 'spare' });
  if (startedAt) bookings.start(id, startedAt.getTime());
}

function release({ attempt, outcome }: Extract<Effect, { type: 'release' }>, { bookings }: TaskChange): void {
  bookings.end(attempt.id, { tokens: outcome?.tokens });
  const { accountChoice: choice } = attempt;
  if (choice && (outcome?.kind === 'limit' || outcome?.setAside === 'model')) {
    const limit = { ...outcome.limit, exact: outcome.setAside === 'model' };
    bookings.bench(choice.accountId, limit, choice.model === null);
  }
}

function announceEnd(task: TaskRow, { tasks, wakes, hinted }: TaskChange): FollowUp[] {
  wakes.push(endedWake(task));
  // A parent takes its place again once its last child has ended.
  const parent = tasks.get(task.parentId ?? '');
  if (parent?.machineId) hinted.add(parent.machineId);

  const followUps: FollowUp[] = [];
  const chainMachineId = ranOn(task)?.machineId;
  // Only unfinished tasks are kept in memory, so they must remember where this one ran.
  for (const member of chainMachineId ? tasks.by('chain', task.chainId) : []) {
    if (member.chainMachineId !== chainMachineId)
      followUps.push({ task: member, event: { type: 'amend', facts: { chainMachineId } } });
  }
  const reason = skipReason(task);
  if (reason === null) return followUps;
  return [
    ...followUps,
    ...tasks.by('prerequisite', task.id).map((other): FollowUp => ({ task: other, event: { type: 'skip', reason } })),
  ];
}
