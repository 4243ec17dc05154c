import { isDeepStrictEqual } from 'node:util';
import type { AttemptState, Capacity, Orders, RecountedAttempt } from '@leeway/protocol';
import { DAY_MS } from '@leeway/protocol/durations';
import { Injectable } from '@nestjs/common';
import { outlineOf } from '../journal/ended.js';
import type { Ended, Entry } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { TaskMeter } from '../machine/task-meter.js';
import { Clock } from '../platform/clock.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { RunFolders } from '../runners/run-folders.js';
import { Runner } from '../runners/runner.js';
import { Uplink } from '../uplink/uplink.js';
import { ChangesSender } from '../workspaces/changes-sender.js';
import { LogSender } from './log-sender.js';
import { inPages, sendable } from './messages.js';
import { OrderTaker } from './order-taker.js';
import { TaskLoop } from './task-loop.js';

/** For a hub that heard of an end late, or whose clock was wrong. It ignores what it already knows. */
const RECOUNT_MARGIN_MS = DAY_MS;

/** What the hub has acknowledged on one connection. */
interface Heard {
  states: Map<string, AttemptState>;
  capacity?: Capacity;
  /** Its latest. They say whether it has been restored, and then it could not yet take any other news. */
  orders?: Pick<Orders, 'backupAgeMs'>;
}

/** Tells the hub whatever differs from what it last heard. A failed send is made up for after the next pass. */
@Injectable()
export class ProgressSender {
  private heard: Heard = { states: new Map() };
  private readonly send = oneAtATime(() => this.sendChanges());

  constructor(
    private readonly uplink: Uplink,
    private readonly journal: Journal,
    private readonly loop: TaskLoop,
    orders: OrderTaker,
    private readonly logs: LogSender,
    private readonly changes: ChangesSender,
    private readonly folders: RunFolders,
    private readonly meter: TaskMeter,
    private readonly clock: Clock,
    private readonly runner: Runner,
  ) {
    loop.onPass(() => this.sendSoon());
    runner.onLog(() => this.sendSoon());
    uplink.onConnect(() => (this.heard = { states: new Map() }));
    orders.onOrders(({ backupAgeMs }) => {
      this.heard.orders = { backupAgeMs };
      this.sendSoon();
    });
  }

  private sendSoon(): void {
    if (this.uplink.connected) this.uplink.inBackground('Sending progress', this.send());
  }

  private async sendChanges(): Promise<void> {
    const { heard } = this;
    if (!heard.orders) return;
    if (heard.orders.backupAgeMs !== undefined) await this.recount(heard.orders.backupAgeMs);
    heard.orders = {};

    // An end that a restart could undo is not told: the hub would give a withdrawn attempt to another machine.
    const ends: Ended[] = [];
    for (const entry of this.journal.inState('ended').filter(({ attemptId }) => this.journal.isWritten(attemptId))) {
      await this.logs.sendRest(entry.attemptId);
      ends.push(await this.changes.send(entry));
    }

    // Ends go first, and a limit before what it gave back, so that the hub never offers that to the same account.
    const states = [...ends.sort(byEnd), ...this.journal.all.filter(({ state }) => state !== 'ended')]
      .flatMap((entry) => this.stateOf(entry) ?? [])
      .filter((state) => !sameState(state, heard.states.get(state.attemptId)));
    for (const page of inPages(states)) {
      const attempts = page.map(sendable);
      await this.uplink.ask('attempts.update', { sentAt: instant(this.clock.now()), attempts });
      for (const state of page) this.acknowledged(state, heard);
    }

    const { capacity } = this.loop;
    if (capacity && !isDeepStrictEqual(capacity, heard.capacity)) {
      await this.uplink.ask('task.capacity', capacity);
      heard.capacity = capacity;
    }

    // One slice each, so that a talkative task does not hold up the news of the others.
    for (const { attemptId } of this.journal.inState('running')) {
      if (await this.logs.sendSlice(attemptId)) this.sendSoon();
    }
  }

  private async recount(backupAgeMs: number): Promise<void> {
    const buried = await this.journal.tombstonesSince(this.clock.now() - backupAgeMs - RECOUNT_MARGIN_MS);
    const present = this.journal.all.filter(({ state }) => state !== 'ended');
    const untold = this.journal.inState('ended').filter(({ attemptId }) => this.journal.isWritten(attemptId));
    const attempts = [...buried, ...untold.sort(byEnd), ...present].map((entry) => this.recounted(entry));
    for (const page of [...inPages(attempts), []]) {
      const sentAt = instant(this.clock.now());
      await this.uplink.ask('attempts.recount', { sentAt, attempts: page, isLast: page.length === 0 });
    }
  }

  private recounted(entry: Entry): RecountedAttempt {
    const { attemptId } = entry;
    const state = sendable(this.stateOf(entry) ?? { attemptId, state: 'queued', waiting: null });
    if (entry.state === 'ended') return { state, taskId: entry.taskId, outline: entry.outline };
    const { taskId, work } = entry.assignment;
    return { state, taskId, outline: outlineOf(entry.assignment), work };
  }

  private acknowledged(state: AttemptState, heard: Heard): void {
    const { attemptId } = state;
    if (state.state !== 'ended') return void heard.states.set(attemptId, state);
    heard.states.delete(attemptId);
    this.logs.forget(attemptId);
    this.journal.bury(attemptId);
    this.folders.of(attemptId).remove();
  }

  private stateOf(entry: Entry): AttemptState | undefined {
    const { attemptId } = entry;
    if (entry.state === 'ended') {
      const { state, estimate, folder, peak, outcome, startedAtMs, endedAtMs } = entry;
      const startedAt = startedAtMs === null ? null : instant(startedAtMs);
      return { attemptId, state, estimate, folder, peak, outcome, startedAt, endedAt: instant(endedAtMs) };
    }
    const { estimate } = entry.assignment;
    if (entry.state === 'queued') {
      const waiting = this.loop.waiting(attemptId);
      return waiting && { attemptId, state: 'queued', estimate, waiting, unstored: !this.journal.isWritten(attemptId) };
    }
    const swollen = this.meter.measurement(attemptId).swelledAtMs !== undefined;
    const [startedAt, peak] = [instant(entry.startedAtMs), this.meter.peak(attemptId)];
    const silentSinceMs = this.runner.silentSinceMs(entry);
    const silence = silentSinceMs !== undefined && { silentSince: instant(silentSinceMs) };
    return { attemptId, state: 'running', estimate, folder: entry.folder, peak, startedAt, swollen, ...silence };
  }
}

/** A peak moves with every sample, and is not news by itself. */
function sameState(state: AttemptState, heard: AttemptState | undefined): boolean {
  return isDeepStrictEqual({ ...state, peak: null }, { ...heard, peak: null });
}

function byEnd(one: Ended, other: Ended): number {
  const givenBack = ({ outcome }: Ended): number => Number(outcome.kind === 'withdrawn');
  return givenBack(one) - givenBack(other) || one.endedAtMs - other.endedAtMs;
}

function instant(ms: number): string {
  return new Date(ms).toISOString();
}
