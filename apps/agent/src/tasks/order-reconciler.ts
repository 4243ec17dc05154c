import type { Orders, Outcome } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { endedUnknown } from '../journal/ended.js';
import type { Entry } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { SleepDetector } from '../platform/sleep-detector.js';
import { Runner } from '../runners/runner.js';
import { Uplink } from '../uplink/uplink.js';
import { Queue } from './queue.js';
import { StartGate } from './start-gate.js';
import { TaskLoop } from './task-loop.js';

const CHECK_EVERY_MS = 5000;
/** A hint can be lost, so the hub is asked this often without one. */
const ASK_ANYWAY_MS = 60_000;

const STOPPED = { kind: 'stopped', reason: 'It was stopped.' } satisfies Outcome;
const WITHDRAWN: Outcome = { kind: 'withdrawn' };

/** Asks the hub what it wants of this machine, and brings the journal into line. */
@Injectable()
export class OrderReconciler implements OnModuleDestroy {
  private askAtMs = 0;
  private readonly stopChecking: Cancel;
  private readonly pull = oneAtATime(() => this.pullAll());
  private readonly answers = new Listeners<Orders>();
  readonly onOrders = this.answers.add;

  constructor(
    private readonly uplink: Uplink,
    private readonly journal: Journal,
    private readonly queue: Queue,
    private readonly runner: Runner,
    private readonly loop: TaskLoop,
    private readonly gate: StartGate,
    private readonly clock: Clock,
    sleep: SleepDetector,
  ) {
    const ask = (): void => uplink.inBackground('Asking for orders', this.pull());
    uplink.onConnect(ask);
    sleep.onWaking(ask);
    uplink.onHint('orders.changed', ask);
    this.stopChecking = clock.every(CHECK_EVERY_MS, () => {
      if (uplink.connected && clock.now() >= this.askAtMs) ask();
    });
  }

  stop(attemptIds: string[]): void {
    for (const attemptId of attemptIds) {
      if (this.recall(attemptId)?.state === 'running') this.runner.end(attemptId, STOPPED);
      else this.endUnstarted(attemptId, STOPPED);
    }
  }

  onModuleDestroy(): void {
    this.stopChecking();
  }

  private async pullAll(): Promise<void> {
    this.askAtMs = 0;
    for (let more = true; more;) {
      const known = this.journal.all.map(({ attemptId }) => attemptId);
      const orders = await this.gate.openAfter(
        () => this.uplink.ask('orders', { known }),
        (answer) => this.obey(answer, known),
      );
      this.answers.tell(orders);
      more = orders.more && orders.assignments.length > 0;
    }
    this.askAtMs = this.clock.now() + ASK_ANYWAY_MS;
  }

  private obey({ assignments, stop, withdraw, parents, plannerEnabled }: Orders, known: string[]): void {
    const arrivals = assignments.filter(({ attemptId }) => !this.recall(attemptId));
    for (const assignment of arrivals) this.queue.add(assignment);
    if (arrivals.length > 0) this.catchUp(known);
    this.stop(stop);
    for (const attemptId of withdraw) this.endUnstarted(attemptId, WITHDRAWN);
    this.loop.setParents(parents);
    this.queue.plan(arrivals, plannerEnabled);
  }

  /** The hub wrote these orders without knowing of the attempts that ended while it did. */
  private catchUp(known: string[]): void {
    for (const attemptId of known) {
      const entry = this.journal.get(attemptId) ?? this.journal.tombstone(attemptId);
      if (entry?.state === 'ended') this.queue.learnFrom(entry);
    }
  }

  private endUnstarted(attemptId: string, outcome: Outcome): void {
    const entry = this.recall(attemptId);
    if (!entry) this.journal.put(endedUnknown(attemptId, outcome, this.clock.now()));
    else if (entry.state === 'queued') this.queue.end(entry, outcome);
  }

  /** An attempt that ended long ago comes back as it ended, for the hub to be told again. */
  private recall(attemptId: string): Entry | undefined {
    const tombstone = this.journal.get(attemptId) ? undefined : this.journal.tombstone(attemptId);
    if (tombstone) this.journal.put(tombstone);
    return this.journal.get(attemptId);
  }
}
