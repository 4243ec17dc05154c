import { type Machine, MINUTE_MS, SECOND_MS, type Waiting } from '@leeway/protocol';
import type { TaskEvent } from '../lifecycle/task-events.js';
import { type AttemptRow, currentAttempt, type TaskRow } from '../lifecycle/task-row.js';
import { placesOn } from '../placement/room.js';
import { tieOf } from '../placement/task-need.js';
import { Refusal } from '../platform/refusal.js';
import { decideFor } from './judge.js';
import { MachineQueue, type Placed } from './lookahead.js';
import { chained, needContext, type Snapshot, type LineStep } from './snapshot.js';
import { hasLapsed } from './spare-work.js';

/** Agents come back within this of a hub's start. */
const RECONNECT_GRACE_MS = 10 * SECOND_MS;
/** How long a machine may be unheard before its repeatable work goes elsewhere. */
const UNHEARD_PATIENCE_MS = 2 * MINUTE_MS;
/** Doubles with each move, so that a task cannot go to and fro. */
const FIRST_MOVE_AFTER_MS = 5 * SECOND_MS;
const WAITS_FOR_ITS_MACHINE: Waiting['reason'][] = ['room', 'memory', 'cpu', 'provider', 'provider-busy'];

export interface Circumstances {
  /** The hub's own time away is not held against a machine. */
  hubStartedAtMs: number;
  /** Its account is held, benched or fenced out. */
  lostItsAccount(attempt: AttemptRow): boolean;
}

/** Looks again at every task that a machine has. Nothing that has started is ever asked back. */
export function* rebalance(snapshot: Snapshot, circumstances: Circumstances): Generator<LineStep> {
  const { tasks, machines } = snapshot;
  const busy = tasks.keys('machine').flatMap((id) => machines.get(id) ?? []);
  const arriving: string[] | null = mayMove(busy, snapshot) ? [] : null;
  for (const machine of busy) {
    for (const { id } of [...tasks.by('machine', machine.id)]) {
      const task = tasks.get(id);
      if (!task) continue;
      if (machine.status === 'revoked') yield* endOnRemoved(task, machine);
      const attempt = currentAttempt(task);
      if (attempt?.machineId !== machine.id || machine.status === 'revoked') continue;
      const placed = { task, attempt, machine };
      const event = machine.connected
        ? onConnected(placed, snapshot, circumstances, arriving)
        : onUnheard(placed, snapshot, circumstances);
      if (event) yield { task, event };
    }
  }
}

interface PlacedOn extends Placed {
  machine: Machine;
}

/** Not while tasks are on their way back, since the room that they will take still looks free. */
function mayMove(busy: Machine[], { tasks, machines }: Snapshot): boolean {
  const isReturning = (task: TaskRow): boolean =>
    task.status === 'queued' && currentAttempt(task)?.wanted === 'withdraw';
  const hasRoom = (machine: Machine): boolean =>
    machine.connected && !machine.draining && placesOn(machine) > new MachineQueue(machine, tasks).workload.attempts;
  return (
    !busy.some(({ id, connected }) => connected && tasks.by('machine', id).some(isReturning)) &&
    machines.all().some(hasRoom)
  );
}

function* endOnRemoved(task: TaskRow, { id, name }: Machine): Generator<LineStep> {
  for (const attempt of task.attempts.filter(({ state, machineId }) => state !== 'ended' && machineId === id)) {
    const kind = attempt.wanted === 'stop' && attempt.outcome === null ? 'stopped' : 'lost';
    const reason = `${name} was removed while it had this task`;
    yield { task, event: { type: 'ended', attemptId: attempt.id, outcome: { kind, reason } } };
  }
}

/** An agent that is cut off goes on with what it has, so even a queued task may be running there. */
function onUnheard(
  { task, attempt, machine }: PlacedOn,
  { now }: Snapshot,
  { hubStartedAtMs }: Circumstances,
): TaskEvent | null {
  const since = machine.lastHeardAt === null ? attempt.offeredAt : new Date(machine.lastHeardAt);
  const unheardForMs = now.getTime() - Math.max(hubStartedAtMs, since.getTime());
  if (task.spec.repeatable && !machine.owesRecount && unheardForMs >= UNHEARD_PATIENCE_MS)
    return { type: 'abandon', reason: `${machine.name} went unheard` };
  const mayBeReconnecting = since.getTime() < hubStartedAtMs && unheardForMs < RECONNECT_GRACE_MS;
  return attempt.unheardSince || mayBeReconnecting ? null : { type: 'unheard', since };
}

function onConnected(
  placed: PlacedOn,
  snapshot: Snapshot,
  circumstances: Circumstances,
  arriving: string[] | null,
): TaskEvent | null {
  const { task, attempt, machine } = placed;
  if (attempt.unheardSince) return { type: 'unheard', since: null };
  if (attempt.state === 'running' || attempt.wanted !== 'run') return null;
  const mustLeave =
    circumstances.lostItsAccount(attempt) ||
    hasLapsed(task, attempt, snapshot.now) ||
    (machine.draining && !tieOf(chained(task, snapshot), needContext(snapshot))?.begun);
  return mustLeave || (arriving && findsRoomElsewhere(placed, snapshot, arriving)) ? { type: 'withdraw' } : null;
}

/** If so, it adds that machine to `arriving`. */
function findsRoomElsewhere({ task, attempt }: PlacedOn, snapshot: Snapshot, arriving: string[]): boolean {
  const moves = task.attempts.filter(({ outcome }) => outcome === 'withdrawn').length;
  const isDue = snapshot.now.getTime() - attempt.offeredAt.getTime() >= FIRST_MOVE_AFTER_MS * 2 ** moves;
  if (!isDue || task.chainId !== null || !task.waiting || !WAITS_FOR_ITS_MACHINE.includes(task.waiting.reason))
    return false;

  const givenBack: TaskRow = { ...task, attempts: [...task.attempts.slice(0, -1), { ...attempt, wanted: 'withdraw' }] };
  try {
    const { chosen } = decideFor(givenBack, snapshot, arriving);
    if (!chosen || chosen.room.startsInMinutes > 0 || chosen.queue.providerIsBusy) return false;
    arriving.push(chosen.site.machine.id);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
