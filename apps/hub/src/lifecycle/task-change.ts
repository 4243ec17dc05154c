import type { Prisma, Transaction } from '@leeway/database';
import type { BatchPart, Permission, Settings, Task } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { Bookings } from '../hires/bookings.js';
import type { MachineDirectory } from '../machines/machine-directory.js';
import type { WakeDraft } from '../wakes/wakes.service.js';
import { carryOut, type FollowUp } from './effects.js';
import type { LiveTasks, TaskLookup } from './live-tasks.js';
import type { TaskEvent } from './task-events.js';
import { isInLine, type TaskRow } from './task-row.js';
import { NO_END, rowOf, stateOf } from './task-state.js';
import { loadTasks, storeTasks } from './task-store.js';
import { withTimes } from './task-times.js';
import { presentTask } from './task-view.js';
import { transition } from './transition.js';

const JUST_SUBMITTED = {
  ...NO_END,
  status: 'queued',
  waiting: null,
  attemptId: null,
  attempts: [],
  chainId: null,
  chainMachineId: null,
  machineId: null,
  machineName: null,
  accountChoice: null,
  startedAt: null,
  endHeardAt: null,
  waitingSince: null,
  waitedMs: {},
  revision: 1,
} satisfies Partial<TaskRow>;

export interface NewTask extends Omit<TaskRow, keyof typeof JUST_SUBMITTED | 'sequence' | 'createdAt'> {
  prompt: string | null;
  command: string[];
  request: BatchPart;
}

/** Past any that the database gives, so that a new task is last in line until it is stored. */
const UNSTORED_SEQUENCE = 2 ** 31;

export interface ChangeContext {
  bookings: Bookings;
  machines: MachineDirectory;
  settings: Settings;
  now: Date;
  /** Later than that of any change before it. */
  changedAt: Date;
}

/** One transaction's work on tasks. Events take effect in memory at once, and are written together. */
export class TaskChange {
  readonly bookings: Bookings;
  readonly machines: MachineDirectory;
  readonly settings: Settings;
  readonly now: Date;
  /** Machines whose orders have changed. */
  readonly hinted = new Set<string>();
  readonly wakes: WakeDraft[] = [];
  /** Something happened that may let a task in the line go somewhere. */
  lineMayMove = false;
  /** Each task that was touched: as it was committed, as it was last written, and as it is. */
  private readonly rows = new Map<string, { committed?: TaskRow; written?: TaskRow; latest: TaskRow }>();
  private readonly large = new Map<string, Record<string, unknown>>();
  private readonly requests = new Map<string, BatchPart>();
  private readonly ended = new Map<string, number>();
  private readonly changedAt: Date;

  constructor(
    private readonly live: LiveTasks,
    surroundings: ChangeContext,
  ) {
    ({
      bookings: this.bookings,
      machines: this.machines,
      settings: this.settings,
      now: this.now,
      changedAt: this.changedAt,
    } = surroundings);
  }

  get tx(): Transaction {
    return this.bookings.tx;
  }

  get tasks(): TaskLookup {
    return this.live;
  }

  /** A task as it now is. Rows never change, so one that was read before an event is out of date. */
  latest(task: TaskRow): TaskRow {
    return this.rows.get(task.id)?.latest ?? this.live.get(task.id) ?? task;
  }

  /** For tasks that may have ended, oldest first. It matches only what has been written. */
  async load(where: Prisma.TaskWhereInput): Promise<TaskRow[]> {
    return (await loadTasks(this.tx, where)).map((task) => this.latest(task));
  }

  /** A live task from memory, or an ended one from the database. */
  async find(id: string): Promise<TaskRow | undefined> {
    return this.rows.get(id)?.latest ?? this.live.get(id) ?? (await this.load({ id }))[0];
  }

  /** How many of a chain had ended before this change. The rest are in `tasks`. */
  async endedIn(chainId: string): Promise<number> {
    const count = this.ended.get(chainId) ?? (await this.tx.task.count({ where: { chainId, endedAt: { not: null } } }));
    this.ended.set(chainId, count);
    return count;
  }

  /** Puts a task at the end of the line. */
  create({ prompt, command, request, ...facts }: NewTask): TaskRow {
    const latest = { ...JUST_SUBMITTED, ...facts, sequence: UNSTORED_SEQUENCE + this.rows.size, createdAt: this.now };
    this.rows.set(latest.id, { latest });
    this.live.put(latest);
    this.requests.set(latest.id, request);
    this.record(latest.id, { prompt, command, request });
    return latest;
  }

  /** The only way that a task changes. Answers with the task as the event, and all that followed from it, left it. */
  apply(task: TaskRow, event: TaskEvent): TaskRow {
    const rules = { now: this.now, maxAttempts: this.settings.tasks.maxAttempts };
    // A list that grows, since a long chain would be too deep to skip by recursion.
    const due: FollowUp[] = [{ task, event }];
    for (const next of due) {
      const before = this.latest(next.task);
      const { task: state, effects } = transition(stateOf(before), next.event, rules);
      const after = this.keep(before, withTimes(before, rowOf(state), this.now));
      for (const effect of effects) due.push(...carryOut(effect, after, this));
    }
    return this.latest(task);
  }

  /** What a task that this change created asked for, before its lead narrowed that. */
  permissionAskedBy({ id }: TaskRow): Permission | undefined {
    return this.requests.get(id)?.permission;
  }

  /** Sets columns of a task or an attempt that are not kept in memory. */
  record(id: string, columns: Record<string, unknown>): void {
    this.large.set(id, { ...this.large.get(id), ...columns });
  }

  /** Says whether this change has written anything, now or earlier. */
  async write(): Promise<boolean> {
    const unwritten = [...this.rows.values()].filter(({ written, latest }) => written !== latest);
    const writes = unwritten.map(({ written, latest }) => ({
      before: written,
      after: revised(written, latest),
      large: this.large,
    }));
    const sequences = await storeTasks(this.tx, writes, this.changedAt);
    for (const { after } of writes) {
      const latest = { ...after, sequence: sequences.get(after.id) ?? after.sequence };
      this.rows.set(latest.id, { ...this.rows.get(latest.id), written: latest, latest });
      this.live.put(latest);
    }
    this.large.clear();
    return this.rows.size > 0;
  }

  /** The tasks that are now shown differently. */
  changed(): Task[] {
    return [...this.rows.values()].flatMap(({ committed, latest }) =>
      committed?.revision === latest.revision ? [] : presentTask(latest),
    );
  }

  /** Puts memory back, after a transaction that did not commit. */
  undo(): void {
    for (const [id, { committed }] of this.rows) {
      if (committed) this.live.put(committed);
      else this.live.remove(id);
    }
  }

  private keep(before: TaskRow, after: TaskRow): TaskRow {
    if (isDeepStrictEqual(before, after)) return before;
    this.rows.set(after.id, { ...(this.rows.get(after.id) ?? { committed: before, written: before }), latest: after });
    this.live.put(after);
    this.lineMayMove ||= !isInLine(before) || before.priority !== after.priority || before.chainId !== null;
    return after;
  }
}

/** The revision counts only what people can see. */
function revised(written: TaskRow | undefined, latest: TaskRow): TaskRow {
  const looksTheSame = !written || isDeepStrictEqual(presentTask(written), presentTask(latest));
  return looksTheSame ? latest : { ...latest, revision: latest.revision + 1 };
}
