import { type Machine, MINUTE_MS, SECOND_MS, type Waiting } from '@leeway/protocol';
import { wait } from '../placement/hindrance.js';
import { Refusal } from '../platform/refusal.js';
import { abandon, endAttempt } from './outcomes.js';
import { decideFor } from './placing.js';
import type { TaskChange } from './task-change.js';
import { tieOf } from './task-need.js';
import { type AttemptRow, currentAttempt, type TaskRow } from './task-row.js';

/** How long a machine may be unheard before its repeatable work goes elsewhere. */
const UNHEARD_PATIENCE_MS = 2 * MINUTE_MS;
/** Doubles with each move, so that a task cannot go to and fro. */
const FIRST_MOVE_AFTER_MS = 5 * SECOND_MS;
export const WAITS_FOR_ITS_MACHINE: Waiting['reason'][] = ['room', 'memory', 'cpu', 'provider', 'provider-busy'];

export interface Circumstances {
  isHeld(accountId: string): boolean;
  unheardForMs(machine: Machine): number;
  /** False while tasks are on their way back, since the room that they will take still looks free. */
  mayMove: boolean;
}

/** Looks again at a task that a machine holds. Nothing that has started is ever asked back. */
export async function rebalance(change: TaskChange, task: TaskRow, circumstances: Circumstances): Promise<void> {
  const attempt = currentAttempt(task);
  const machine = attempt && change.machines.get(attempt.machineId);
  if (!attempt || !machine) return;
  if (machine.status === 'revoked') {
    const reason = `${machine.name} was removed while it had this task`;
    return endAttempt(change, task, attempt, { kind: attempt.wanted === 'stop' ? 'stopped' : 'lost', reason });
  }
  if (!machine.connected) return waitToHear(change, task, attempt, circumstances.unheardForMs(machine));
  // It may only have been this hub that could not hear, and then the machine does not say its reason again.
  if (task.waiting?.reason === 'machine') await change.set(task, { waiting: attempt.waiting });
  if (attempt.state === 'running' || attempt.wanted !== 'run') return;

  const mustLeave =
    lostItsAccount(change, attempt, circumstances) || (machine.draining && !(await hasBegun(change, task)));
  if (mustLeave || (circumstances.mayMove && (await findsRoomElsewhere(change, task, attempt)))) {
    await change.setAttempt(task, attempt, { wanted: 'withdraw' });
  }
}

/** An agent that is cut off goes on with what it has, so even a queued task may be running there. */
async function waitToHear(change: TaskChange, task: TaskRow, attempt: AttemptRow, unheardForMs: number): Promise<void> {
  const { machineName, wanted } = attempt;
  if (task.spec.repeatable && unheardForMs >= UNHEARD_PATIENCE_MS) {
    return abandon(change, task, attempt, `${machineName} went unheard`);
  }
  if (task.status === 'queued' && wanted !== 'stop' && task.waiting?.reason !== 'machine') {
    await change.setAttempt(task, attempt, { waiting: task.waiting });
    await change.set(task, { waiting: wait('machine', `Waiting to hear from ${machineName}, which has it`) });
  }
}

function lostItsAccount(
  { bookings }: TaskChange,
  { accountChoice: choice }: AttemptRow,
  circumstances: Circumstances,
): boolean {
  return (
    choice !== null && (circumstances.isHeld(choice.accountId) || bookings.isBenched(choice.accountId, choice.model))
  );
}

async function hasBegun(change: TaskChange, task: TaskRow): Promise<boolean> {
  return tieOf(task, await change.chainOf(task))?.begun ?? false;
}

async function findsRoomElsewhere(change: TaskChange, task: TaskRow, attempt: AttemptRow): Promise<boolean> {
  const moves = task.attempts.filter(({ outcome }) => outcome === 'withdrawn').length;
  const isDue = change.now.getTime() - attempt.offeredAt.getTime() >= FIRST_MOVE_AFTER_MS * 2 ** moves;
  if (!isDue || task.chainId !== null || !task.waiting || !WAITS_FOR_ITS_MACHINE.includes(task.waiting.reason))
    return false;

  const givenBack: TaskRow = { ...task, attempts: [...task.attempts.slice(0, -1), { ...attempt, wanted: 'withdraw' }] };
  const decision = await decideFor(change, givenBack, []).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  const chosen = decision?.chosen;
  if (!chosen || chosen.outlook.startsInMinutes > 0) return false;
  change.countOn(chosen.site.machine.id, task.estimate.minutes);
  return true;
}
