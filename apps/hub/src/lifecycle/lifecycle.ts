import { Database, type Transaction } from '@leeway/database';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import { BookingTransactions } from '../hires/booking-transactions.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { HubConfig } from '../platform/hub-config.js';
import { Signals } from '../platform/signals.js';
import { SettingsService } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { type StoredWakes, Wakes } from '../wakes/wakes.service.js';
import { LiveTasks, type TaskLookup } from './live-tasks.js';
import { TaskChange } from './task-change.js';
import { LINE_MAY_MOVE, TASK_NEWS } from './task-signals.js';
import { lastChangedAt, loadLiveTasks, loadTasks } from './task-store.js';

type Work<Answer> = (change: TaskChange) => Answer | Promise<Answer>;

/** Thrown to end a rehearsal's transaction without a commit. */
class Rehearsed extends Error {
  constructor(readonly answer: unknown) {
    super();
  }
}

/**
 * Loads, applies, stores and tells: nothing else writes a task. Live tasks are kept in memory. Changes take the
 * booking lock, which puts them in one order across all hubs, and each hub first loads what the others changed.
 */
@Injectable()
export class Lifecycle implements OnModuleInit {
  private readonly live = new LiveTasks();
  /** Readers queue here too, since memory is ahead of the database until a change commits. */
  private readonly inTurn = pLimit(1);
  private lastChangedAt = new Date(0);

  constructor(
    private readonly database: Database,
    private readonly transactions: BookingTransactions,
    private readonly machines: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly config: HubConfig,
    private readonly clock: Clock,
    private readonly agents: Agents,
    private readonly subscribers: Subscribers,
    private readonly signals: Signals,
    private readonly wakes: Wakes,
  ) {}

  onModuleInit(): Promise<void> {
    return this.inTurn(async () => {
      this.lastChangedAt = await lastChangedAt(this.database);
      for (const task of await loadLiveTasks(this.database)) this.live.put(task);
    });
  }

  /** One transaction. Never call it, or `read`, from inside another. */
  change<Answer>(work: Work<Answer>): Promise<Answer> {
    return this.inTurn(async () => {
      const begun: TaskChange[] = [];
      try {
        const { answer, change, wakes, changedAt } = await this.transactions.run(async (bookings) => {
          if (this.hasOtherWriters) await this.catchUp(bookings.tx);
          const { machines, lastChangedAt: last } = this;
          const now = this.clock.now();
          const next = new Date(Math.max(now.getTime(), last.getTime() + 1));
          const change = new TaskChange(this.live, {
            bookings,
            machines,
            settings: this.settings.current,
            now,
            changedAt: next,
          });
          begun.push(change);
          const answer = await work(change);
          const changedAt = (await change.write()) ? next : last;
          return { answer, change, changedAt, wakes: await this.wakes.store(change.tx, change.wakes) };
        });
        begun.pop();
        this.lastChangedAt = changedAt;
        this.tell(change, wakes);
        return answer;
      } finally {
        begun.pop()?.undo();
      }
    });
  }

  /** A change that is rolled back, and that nobody hears of. */
  rehearse<Answer>(work: Work<Answer>): Promise<Answer> {
    return this.change(async (change): Promise<never> => {
      throw new Rehearsed(await work(change));
    }).catch((thrown: unknown) => {
      if (thrown instanceof Rehearsed) return thrown.answer as Answer;
      throw thrown;
    });
  }

  /** Looks at the live tasks as they are committed. */
  read<Answer>(look: (tasks: TaskLookup) => Answer): Promise<Answer> {
    return this.hasOtherWriters ? this.change(({ tasks }) => look(tasks)) : this.inTurn(() => look(this.live));
  }

  /** A hint only: it may be ahead of the database, or behind another hub. */
  get hasLine(): boolean {
    return this.live.count.inLine > 0;
  }

  /** The embedded database has one hub, whose memory is never behind. */
  private get hasOtherWriters(): boolean {
    return this.config.redisUrl !== null;
  }

  private async catchUp(tx: Transaction): Promise<void> {
    const latest = await lastChangedAt(tx);
    if (latest <= this.lastChangedAt) return;
    for (const task of await loadTasks(tx, { changedAt: { gt: this.lastChangedAt } })) this.live.put(task);
    this.lastChangedAt = latest;
  }

  private tell(change: TaskChange, wakes: StoredWakes): void {
    for (const machineId of change.hinted) this.agents.hint(machineId);
    for (const task of change.changed()) {
      this.subscribers.tellLead(task.lead?.id ?? null, 'task.updated', task);
      this.signals.emit(TASK_NEWS, { taskId: task.id, changed: true });
    }
    this.wakes.deliver(wakes);
    if (change.lineMayMove && this.hasLine) this.signals.emit(LINE_MAY_MOVE, null);
  }
}
