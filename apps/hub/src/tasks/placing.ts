import { LIMITS, type Placement, type Waiting } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { sameWaiting } from '@leeway/scheduler';
import type { Choices, SeatOption, SeatWant } from '../hires/seat-choices.js';
import { type Decision, decide, type Pairing } from '../placement/decide.js';
import { wait } from '../placement/hindrance.js';
import type { Backlog } from '../placement/outlook.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import { endTask } from './ending.js';
import type { TaskChange } from './task-change.js';
import { needOf, seatWantOf, tieOf } from './task-need.js';
import type { TaskRow } from './task-row.js';

/** Throws the booking desk's refusal of a role or account that it does not know. */
export async function decideFor(change: TaskChange, task: TaskRow, chain: TaskRow[]): Promise<Decision<SeatOption>> {
  const nowMs = change.now.getTime();
  const [need, want] = [needOf(task, chain, nowMs), seatWantOf(task)];
  const accountsOn = (sites: SeatWant['sites']): Choices => change.bookings.choices({ ...want, sites });
  const fleet = { machines: change.machines.all(), backlogs: await change.backlog(), accountsOn };
  const asked = JSON.stringify([need, want]);
  const decision = change.decisions.get(asked) ?? decide(need, fleet, nowMs);
  change.decisions.set(asked, decision);
  const waiting = waitForPrerequisite(task, chain) ?? waitForFullMachine(decision, fleet.backlogs);
  return waiting ? keptBack(decision, waiting) : decision;
}

function keptBack({ placement, refusal }: Decision<SeatOption>, waiting: Waiting): Decision<SeatOption> {
  const candidates = placement.candidates.map((each) =>
    each.verdict === 'chosen' ? { ...each, verdict: 'possible' as const } : each,
  );
  return {
    placement: { ...placement, machine: null, accountChoice: null, waiting, candidates },
    chosen: null,
    refusal,
  };
}

/** Offers a task to a machine, or says why the hub keeps it. */
export function carryOut(
  change: TaskChange,
  task: TaskRow,
  { placement, chosen }: Decision<SeatOption>,
): Promise<void> {
  return chosen ? offer(change, task, chosen, placement) : hold(change, task, placement);
}

/** For a task that was accepted earlier. What would now be refused waits instead, since the owner may put it right. */
export async function placeAgain(change: TaskChange, task: TaskRow): Promise<Decision<SeatOption> | null> {
  if (task.status !== 'queued') return null;
  const chain = await change.chainOf(task);
  const named = [task, ...chain].find(({ spec, status }) => spec.machineId && !hasEnded(status))?.spec.machineId;
  const only = change.machines.get(named ?? tieOf(task, chain)?.machineId ?? '');
  if (only?.status === 'revoked') {
    await endTask(change, task, { status: 'failed', reason: `It can run only on ${only.name}, which was removed` });
    return null;
  }
  try {
    const decision = await decideFor(change, task, chain);
    await carryOut(change, task, decision);
    return decision;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const nowhere = { decidedAt: change.now.toISOString(), machine: null, accountChoice: null, candidates: [] };
    await hold(change, task, { ...nowhere, waiting: wait('quota', error.message) });
    return null;
  }
}

/** A machine can keep the order only of tasks that it has. */
function waitForPrerequisite({ after }: TaskRow, chain: TaskRow[]): Waiting | null {
  const held = chain.find(({ id, status, attemptId }) => after.includes(id) && status !== 'done' && attemptId === null);
  return held ? { ...wait('after', `Starts after “${held.title}”`), on: [held.id] } : null;
}

function waitForFullMachine({ chosen }: Decision<SeatOption>, backlogs: ReadonlyMap<string, Backlog>): Waiting | null {
  const machine = chosen?.site.machine;
  const most = LIMITS.unfinishedTasksPerMachine;
  if (!machine || (backlogs.get(machine.id)?.attempts ?? 0) < most) return null;
  return wait('machine', `Waiting for a machine: ${machine.name} has ${most} unfinished tasks`);
}

async function hold(change: TaskChange, task: TaskRow, placement: Placement): Promise<void> {
  const { waiting } = placement;
  if (task.machineId === null && sameWaiting(task.waiting, waiting, change.now.getTime())) return;
  await change.set(task, { machineId: null, machineName: null, accountChoice: null, waiting, placement });
}

async function offer(
  change: TaskChange,
  task: TaskRow,
  chosen: Pairing<SeatOption>,
  placement: Placement,
): Promise<void> {
  const { machine, cwd } = chosen.site;
  const id = newId('attempt');
  const seat = chosen.option && change.bookings.book(chosen.option, { id, kind: 'task', leadId: task.leadId });
  const where = { machineId: machine.id, machineName: machine.name, cwd, accountChoice: seat?.accountChoice ?? null };
  await change.offer(task, { id, ...where });
  await change.set(task, { ...where, attemptId: id, waiting: null, placement });
}
