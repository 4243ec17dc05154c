import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { io, type Socket } from 'socket.io-client';
import { eventually } from '../../support/eventually.js';
import type { FleetHub } from '../../support/fleet-member.js';
import { meter, type Use } from './process-use.js';
import { REPORT_EVERY_MS, StandIn } from './stand-in.js';

const LINKS_AT_ONCE = 8;

export interface Traffic extends Use {
  /** From sending each report to a subscriber hearing of its load, and of its reading if it had one. */
  loadMs: number[];
  readingMs: number[];
}

/** Many connected machines on one hub, all in this process. */
export class Crowd {
  private readonly machines: StandIn[] = [];
  private readonly accountIds = new Map<string, string>();

  constructor(private readonly hub: FleetHub) {}

  async growTo(size: number): Promise<void> {
    const { client, url, folder } = this.hub;
    const numbers = Array.from({ length: size }, (_, number) => number).slice(this.machines.length);
    await pLimit(LINKS_AT_ONCE).map(numbers, async (number) => {
      const machine = await client.join({ key: (await client.createJoinKey()).key, name: `machine-${number}` });
      this.machines.push(new StandIn(number, machine, url, join(folder, 'crowd', machine.name)));
    });
    await this.allBackSince(0);
    for (const { label, id } of (await client.workerAccounts()).accounts) this.accountIds.set(label, id);
  }

  /** Gives the time at which the last came back. */
  allBackSince(sinceMs: number): Promise<number> {
    return eventually(() => {
      const times = this.machines.map(({ backAtMs }) => backAtMs);
      assert(Math.min(...times) > sinceMs, 'Not every machine is back.');
      return Math.max(...times);
    });
  }

  /** Reports leave evenly and on time, whether or not earlier ones have been answered. */
  async report(rounds: number, reportsPerReading: number): Promise<Traffic> {
    const [loads, readings] = [new Deliveries(), new Deliveries()];
    const subscriber = await this.subscribe();
    subscriber.on('machine.updated', ({ id, load }) => loads.heard(`${id} ${load?.availableMiB}`));
    subscriber.on('accounts.updated', (news) => news.accountIds.forEach((id) => readings.heard(id)));

    const { length } = this.machines;
    const answers: Promise<unknown>[] = [];
    const use = meter(this.hub.process.child.pid!);
    const fromMs = performance.now();
    try {
      for (let sent = 0; sent < rounds * length; sent++) {
        const earlyMs = fromMs + (sent * REPORT_EVERY_MS) / length - performance.now();
        if (earlyMs > 0) await sleep(earlyMs);
        const standIn = this.machines[sent % length];
        const hasReading = ((sent % length) + Math.floor(sent / length)) % reportsPerReading === 0;
        if (hasReading) readings.sent(this.accountIds.get(standIn.profileLabel)!);
        const answer = standIn.report(hasReading);
        loads.sent(`${standIn.machine.id} ${standIn.availableMiB}`);
        // Only a poll needs a turn. Readings that come faster are from running tasks.
        answers.push(answer, hasReading && reportsPerReading > 1 ? standIn.claimPoll() : answer);
      }
      await Promise.all(answers);
      await eventually(() => assert(loads.allHeard && readings.allHeard, 'A subscriber missed a change.'), 10_000);
      return { ...use(), loadMs: loads.tookMs, readingMs: readings.tookMs };
    } finally {
      subscriber.close();
    }
  }

  stop(): void {
    for (const machine of this.machines) machine.stop();
  }

  private async subscribe(): Promise<Socket> {
    const { url, token } = this.hub.credentials;
    const socket = io(`${url}/events`, { auth: { token }, transports: ['websocket'], forceNew: true });
    await once(socket as never, 'connect');
    return socket;
  }
}

class Deliveries {
  readonly tookMs: number[] = [];
  private readonly sentAtMs = new Map<string, number[]>();

  get allHeard(): boolean {
    return this.sentAtMs.size === 0;
  }

  sent(key: string): void {
    this.sentAtMs.set(key, [...(this.sentAtMs.get(key) ?? []), performance.now()]);
  }

  heard(key: string): void {
    for (const atMs of this.sentAtMs.get(key) ?? []) this.tookMs.push(performance.now() - atMs);
    this.sentAtMs.delete(key);
  }
}
