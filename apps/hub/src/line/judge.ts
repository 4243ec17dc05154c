import { clockWords, DAY_MS, LIMITS, type Machine, type Placement, type Waiting } from '@leeway/protocol';
import type { SeatOption } from '../hires/seat-choices.js';
import type { TaskEvent } from '../lifecycle/task-events.js';
import { isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { type Decision, decide, type Pairing, type Supply } from '../placement/decide.js';
import { wait } from '../placement/no-place.js';
import { needOf, seatWantOf, tieOf } from '../placement/task-need.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import { MachineQueue } from './lookahead.js';
import { isSpare, spareWantOf } from './spare-work.js';
import { chained, needContext, type Snapshot } from './snapshot.js';

export type LineVerdict = TaskEvent<'offer' | 'wait' | 'fail'>;

/** `clockWords` gives no year. */
const NEEDS_ITS_YEAR_MS = 120 * DAY_MS;

type WaitRule = (task: TaskRow, snapshot: Snapshot) => Waiting | null;

const notBeforeItsTime: WaitRule = ({ notBefore }, { now }) => {
  if (!notBefore || notBefore <= now) return null;
  const isFarOff = notBefore.getTime() - now.getTime() > NEEDS_ITS_YEAR_MS;
  const when = isFarOff ? `at ${notBefore.toISOString()}` : clockWords(notBefore.getTime(), now.getTime());
  const words = `Starts ${when}, as asked`;
  return { ...wait('time', words), expectedAt: notBefore.toISOString(), canStartNow: true };
};

/** A machine can keep the order only of tasks that it has. */
const prerequisitesPlaced: WaitRule = (task, { tasks }) => {
  const unfinished = tasks.unfinished(task.after);
  // Quota is known to be spare only when the work can start.
  if (isSpare(task) && unfinished[0]) return waitAfter(unfinished[0]);
  const elsewhere = unfinished.find((each) => isInLine(each) || each.machineId !== unfinished[0]?.machineId);
  return elsewhere ? waitAfter(elsewhere) : null;
};

const notRunSinceBackup: WaitRule = ({ spec }, { machines }) => {
  if (!spec.restored) return null;
  const untold = machines
    .all()
    .find(({ id, owesRecount, offer }) => owesRecount && offer?.folders.length && id === (spec.machineId ?? id));
  if (!untold) return null;
  const words = `Waiting to hear from ${untold.name} after the restore, since it may have run this. If it is gone, remove it`;
  return wait('machine', words);
};

/** What keeps a task in the line wherever it could go. The first that objects is the reason it shows. */
const WAIT_RULES: readonly WaitRule[] = [notRunSinceBackup, notBeforeItsTime, prerequisitesPlaced];

function waitAfter({ id, title }: TaskRow): Waiting {
  return { ...wait('after', `Starts after “${title}”`), on: [id] };
}

function ownWait(task: TaskRow, snapshot: Snapshot): Waiting | null {
  return WAIT_RULES.reduce<Waiting | null>((found, rule) => found ?? rule(task, snapshot), null);
}

/** Throws booking's refusal of a role or an account that it does not know. `arriving` are on their way to a machine. */
export function decideFor(task: TaskRow, snapshot: Snapshot, arriving: readonly string[] = []): Decision<SeatOption> {
  const queues = new Map<string, MachineQueue>();
  const queueOf = (machine: Machine): MachineQueue => {
    const queue = queues.get(machine.id) ?? new MachineQueue(machine, snapshot.tasks);
    queues.set(machine.id, queue);
    return queue;
  };
  const supply: Supply<SeatOption> = {
    machines: snapshot.machines.all(),
    accountsOn: (sites) =>
      snapshot.bookings.choices({ ...seatWantOf(task), spare: spareWantOf(task, snapshot), sites }),
    queueOn: (machine, option) => queueOf(machine).queueFor(task, option?.choice.accountId ?? task.spec.endpoint),
    workloadOn: (machine) => {
      const { attempts, minutes } = queueOf(machine).workload;
      const more = arriving.filter((id) => id === machine.id).length;
      return { attempts: attempts + more, minutes: minutes + more * task.estimate.minutes };
    },
  };
  return decide(needOf(chained(task, snapshot), needContext(snapshot)), supply, snapshot.now.getTime());
}

/** For a task that was accepted earlier. What would now be refused waits instead, since the owner may put it right. */
export function judge(task: TaskRow, snapshot: Snapshot, { hurried = false } = {}): LineVerdict {
  const waiting = ownWait(task, snapshot);
  if (waiting) return { type: 'wait', waiting };
  const removed = removedMachineOf(task, snapshot);
  if (removed) return { type: 'fail', reason: `It can run only on ${removed.name}, which was removed` };
  try {
    const decision = decideFor(task, snapshot);
    return lastChance(task, decision) ?? verdictOn(task, decision, snapshot, hurried);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { type: 'wait', waiting: wait('quota', error.message) };
  }
}

export function verdictOn(
  task: TaskRow,
  decision: Decision<SeatOption>,
  snapshot: Snapshot,
  hurried = false,
): TaskEvent<'offer' | 'wait'> & { placement: Placement } {
  const { placement, chosen } = decision;
  const stay = (waiting: Waiting): TaskEvent<'wait'> & { placement: Placement } => ({
    type: 'wait',
    waiting,
    placement: unplaced(placement, waiting),
  });
  const waiting = ownWait(task, snapshot) ?? placement.waiting;
  if (waiting || !chosen) return stay(waiting as Waiting);

  const { machine, cwd } = chosen.site;
  const [prerequisite] = snapshot.tasks.unfinished(task.after);
  if (chosen.queue.isFull) {
    const queue = new MachineQueue(machine, snapshot.tasks);
    const goesAnyway = hurried || prerequisite !== undefined || (!isSpare(task) && followsItsBatch(task, snapshot));
    if (!goesAnyway || !queue.takesMore) return stay(waitForPlace(chosen, placement, queue));
  }
  const where = { machineId: machine.id, machineName: machine.name, cwd, accountChoice: placement.accountChoice };
  return {
    type: 'offer',
    attempt: { id: newId('attempt'), ...where },
    booked: !chosen.queue.isFull && !prerequisite,
    waiting: prerequisite && waitAfter(prerequisite),
    placement,
  };
}

/** A batch goes whole, so that its machine can plan the parts and start them together. */
function followsItsBatch({ batchId, attempts }: TaskRow, { tasks }: Snapshot): boolean {
  const parts = tasks.by('batch', batchId);
  return (
    attempts.length === 0 && parts.length <= LIMITS.batchParts && parts.some(({ attemptId }) => attemptId !== null)
  );
}

function waitForPlace({ site }: Pairing<SeatOption>, { candidates }: Placement, queue: MachineQueue): Waiting {
  const { name } = site.machine;
  if (!queue.takesMore)
    return wait('room', `In the line: ${name} has ${LIMITS.unfinishedTasksPerMachine} unfinished tasks`);
  const hasChoice = candidates.some(({ verdict, machine }) => verdict === 'possible' && machine !== name);
  const words = `In the line for a place${hasChoice ? '' : ` on ${name}`}`;
  if (!queue.refusesStartNow) return { ...wait('room', words), canStartNow: true };
  return wait('room', `${words}. Start now cannot help: ${name} can start no more at present`);
}

function unplaced({ decidedAt, candidates }: Placement, waiting: Waiting): Placement {
  const possible = candidates.map((each) =>
    each.verdict === 'chosen' ? { ...each, verdict: 'possible' as const } : each,
  );
  return { decidedAt, machine: null, accountChoice: null, waiting, candidates: possible };
}

function removedMachineOf(task: TaskRow, snapshot: Snapshot): Machine | undefined {
  const joined = chained(task, snapshot);
  const named = [task, ...joined.chain].find(({ spec }) => spec.machineId)?.spec.machineId;
  const only = snapshot.machines.get(named ?? tieOf(joined, needContext(snapshot))?.machineId ?? '');
  return only?.status === 'revoked' ? only : undefined;
}

/** A task that a machine has just turned down, or whose model an account refused, fails if nowhere else will have it. */
function lastChance({ attempts, waiting }: TaskRow, { chosen, refusal }: Decision<SeatOption>): LineVerdict | null {
  const last = attempts.at(-1);
  if (!last || waiting !== null) return null;
  const isHopeless =
    last.outcome === 'refused' ? refusal !== null : last.outcome === 'failed' && last.excused && !chosen;
  return isHopeless ? { type: 'fail', reason: last.reason } : null;
}
