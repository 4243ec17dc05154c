import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { AttemptState, Capacity, Orders } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import type { Ended, Entry } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { TaskMeter } from '../machine/task-meter.js';
import { Clock } from '../platform/clock.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { RunFolders } from '../runners/run-folders.js';
import { Runner } from '../runners/runner.js';
import { Reporter } from '../uplink/reporter.js';
import { Uplink } from '../uplink/uplink.js';
import { ChangesSender } from '../workspaces/changes-sender.js';
import { LogSender } from './log-sender.js';
import { endedState, inPages, instant, sendable } from './messages.js';
import { OrderReconciler } from './order-reconciler.js';
import { RecountSender } from './recount-sender.js';
import { TaskLoop } from './task-loop.js';

/** Other news waits this long for an end, so that a short command costs the hub one commit and not two. */
const GATHER_MS = 20;

/** What the hub has acknowledged on one connection. */
interface Heard {
  states: Map<string, AttemptState>;
  capacity?: Capacity;
  /** Its latest. They say whether it has been restored, and then it could not yet take any other news. */
  orders?: Pick<Orders, 'restored'>;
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
    orders: OrderReconciler,
    private readonly recount: RecountSender,
    private readonly logs: LogSender,
    private readonly changes: ChangesSender,
    private readonly folders: RunFolders,
    private readonly meter: TaskMeter,
    private readonly clock: Clock,
    private readonly runner: Runner,
    private readonly accounts: AccountsService,
    private readonly reporter: Reporter,
  ) {
    loop.onPass(() => this.sendSoon());
    runner.onLog(() => this.sendSoon());
    uplink.onConnect(() => (this.heard = { states: new Map() }));
    orders.onOrders(({ restored }) => {
      this.heard.orders = { restored };
      this.sendSoon();
    });
  }

  private sendSoon(): void {
    if (this.uplink.connected) this.uplink.inBackground('Sending progress', this.send());
  }

  private async sendChanges(): Promise<void> {
    if (this.journal.inState('ended').length === 0) await sleep(GATHER_MS);
    const { heard } = this;
    if (!heard.orders) return;
    if (heard.orders.restored) await this.recount.send(heard.orders.restored);
    heard.orders = {};

    // An end that a restart could undo is not told: the hub would give a withdrawn attempt to another machine.
    const ends: Ended[] = [];
    for (const entry of this.journal.inState('ended').filter(({ attemptId }) => this.journal.isWritten(attemptId))) {
      await this.logs.sendRest(entry.attemptId);
      ends.push(await this.changes.send(entry));
    }

    // The hub places these again at once, so it must first hear what has become of their accounts.
    if (ends.some(isGivenBackByAccount)) {
      await this.accounts.firstRead;
      await this.reporter.sendUnlessHeard('accounts');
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
    if (entry.state === 'ended') return endedState(entry);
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

function isGivenBackByAccount({ accountId, outcome }: Ended): boolean {
  return accountId !== undefined && (outcome.kind === 'withdrawn' || outcome.setAside !== undefined);
}

function byEnd(one: Ended, other: Ended): number {
  const givenBack = ({ outcome }: Ended): number => Number(outcome.kind === 'withdrawn');
  return givenBack(one) - givenBack(other) || one.endedAtMs - other.endedAtMs;
}
