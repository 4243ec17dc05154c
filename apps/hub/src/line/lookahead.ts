import { LIMITS, type Machine, type Weight } from '@leeway/protocol';
import { PROVIDER_KINDS } from '@leeway/scheduler';
import type { TaskLookup } from '../lifecycle/live-tasks.js';
import { waitsItsTurn } from '../lifecycle/moves.js';
import { type AttemptRow, currentAttempt, type TaskRow } from '../lifecycle/task-row.js';
import type { QueueThere } from '../placement/decide.js';
import { placesOn, type Workload } from '../placement/room.js';
import { waitsForProvider } from '../placement/task-need.js';
import { taskOrder } from './snapshot.js';
import { hasSparePlace, isSpare } from './spare-work.js';

/** How many tasks a machine is given beyond its free places, to keep it busy between messages or while cut off. */
const LEAST_LOOKAHEAD = 2;
const LOOKAHEAD_FOR_EACH_PLACE = 0.5;

const HEAVINESS: Record<Weight, number> = { light: 0, medium: 1, heavy: 2 };

/** A task, with the attempt of it that a machine has. */
export interface Placed {
  task: TaskRow;
  attempt: AttemptRow;
}

function providerOf({ task, attempt }: Placed): string | undefined {
  return attempt.accountChoice?.accountId ?? task.spec.endpoint;
}

/** What one machine has, sorted by what each attempt waits for. */
export class MachineQueue {
  /** Less the parents that wait for their children, which give up their places. */
  readonly running: Placed[] = [];
  /** These wait only for a place. */
  readonly nextUp: Placed[] = [];
  private readonly forProvider: Placed[] = [];
  private readonly there: readonly TaskRow[];
  private readonly isAtLimit: boolean;

  constructor(
    private readonly machine: Machine,
    tasks: TaskLookup,
  ) {
    this.there = tasks.by('machine', machine.id);
    this.isAtLimit = this.there.length >= LIMITS.unfinishedTasksPerMachine;
    for (const task of this.there) {
      const attempt = currentAttempt(task);
      if (attempt?.machineId !== machine.id) continue;
      if (attempt.state === 'running') {
        if (tasks.by('parent', task.id).length === 0) this.running.push({ task, attempt });
      } else if (attempt.wanted === 'run' && !waitsItsTurn(attempt.waiting)) {
        (waitsForProvider(attempt.waiting) ? this.forProvider : this.nextUp).push({ task, attempt });
      }
    }
  }

  get workload(): Workload {
    const counted = [...this.running, ...this.nextUp];
    return { attempts: counted.length, minutes: counted.reduce((sum, { attempt }) => sum + attempt.minutes, 0) };
  }

  /** However a task is hurried, or whatever it goes with, a machine is given no more than its limit. */
  get takesMore(): boolean {
    return !this.isAtLimit;
  }

  /** Only the machine knows, and it has said so of every task that waits there for a place. */
  get refusesStartNow(): boolean {
    return this.nextUp.length > 0 && this.nextUp.every(({ attempt: { waiting } }) => waiting?.canStartNow === false);
  }

  /** `provider` is an account's id or an endpoint's name. */
  queueFor(task: TaskRow, provider: string | undefined): QueueThere {
    const places = placesOn(this.machine);
    const free = Math.max(0, places - this.running.length);
    const lookahead = LEAST_LOOKAHEAD + Math.floor(places * LOOKAHEAD_FOR_EACH_PLACE);
    const rivals = this.nextUp.filter((other) => !leavesRoomFor(task, other));
    const onProvider = this.waitingFor(provider);
    const isFull =
      this.isAtLimit ||
      (isSpare(task) && !hasSparePlace(this.machine, this.workload, this.there)) ||
      (rivals.length >= free + lookahead && this.countAhead(task, rivals) >= Math.max(1, free)) ||
      (onProvider.waiting.length >= LEAST_LOOKAHEAD && this.countAhead(task, onProvider.waiting) > 0);
    return { isFull, providerIsBusy: onProvider.isBusy };
  }

  /** A task that would be the next to start goes to its machine even past the lookahead. */
  private countAhead(task: TaskRow, others: Placed[]): number {
    const order = taskOrder((leadId) => this.running.filter((each) => each.task.leadId === leadId).length);
    return others.filter((other) => order(other.task, task) < 0).length;
  }

  /** Those that the machine says wait for the provider, and those that will once it has looked at them. */
  private waitingFor(provider: string | undefined): { waiting: Placed[]; isBusy: boolean } {
    if (provider === undefined) return { waiting: [], isBusy: false };
    const endpoint = this.machine.offer?.endpoints.find(({ name }) => name === provider);
    const { atOnce } = PROVIDER_KINDS[endpoint ? (endpoint.local ? 'local' : 'remote') : 'program'];
    const isOnIt = (each: Placed): boolean => providerOf(each) === provider;
    const active = [...this.running, ...this.nextUp].filter(isOnIt);
    const waiting = [
      ...active.slice(Math.max(atOnce, this.running.filter(isOnIt).length)),
      ...this.forProvider.filter(isOnIt),
    ];
    return { waiting, isBusy: waiting.length > 0 || active.length >= atOnce };
  }
}

/** A lighter task may fit where a heavier one waits for the processor or for memory. */
function leavesRoomFor({ estimate }: TaskRow, { task, attempt: { waiting } }: Placed): boolean {
  const isTooBig = waiting?.reason === 'cpu' || waiting?.reason === 'memory';
  return isTooBig && HEAVINESS[task.estimate.weight] > HEAVINESS[estimate.weight];
}
