import { HOUR_MS } from '@leeway/protocol';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { PostgresServer, RedisServer } from '../support/services.js';
import type { Dice } from './dice.js';
import { FlakyProxy } from './flaky-proxy.js';
import type { Workload } from './workload.js';

const TAMPERED = { NODE_OPTIONS: `--import=${pathToFileURL(resolve('test/faults/agent-tamper.mjs'))}` };

/** Does harm, and answers with how to undo it. */
type Fault = () => Promise<() => unknown> | (() => unknown);

/** Hubs, two agents behind proxies, and everything that can go wrong with them. */
export class Chaos {
  readonly fleet = new Fleet();
  readonly agents: { machine: FleetMachine; proxy: FlakyProxy }[] = [];
  readonly counts: Record<string, number> = {};
  private postgres?: PostgresServer;
  private redis?: RedisServer;
  private deck: string[] = [];

  constructor(private readonly dice: Dice) {}

  async start(deployment: 'embedded' | 'servers'): Promise<void> {
    if (deployment === 'embedded') {
      await this.fleet.addHub();
    } else {
      [this.postgres, this.redis] = await Promise.all([PostgresServer.start(), RedisServer.start()]);
      const env = { LEEWAY_DATABASE_URL: this.postgres.url, LEEWAY_REDIS_URL: this.redis.url };
      await Promise.all([this.fleet.addHub({ env }), this.fleet.addHub({ env })]);
    }
    this.fleet.addAccount('work', { plan: 'max_20x' });
    this.fleet.addAccount('codex', { harness: 'codex', plan: 'pro' });
    for (const name of ['laptop', 'server']) {
      const proxy = await FlakyProxy.start(this.fleet.hubs.map(({ url }) => url));
      const machine = await this.fleet.addMachine(name, {
        accounts: ['work', 'codex'],
        hubUrl: proxy.url,
        env: TAMPERED,
      });
      this.agents.push({ machine, proxy });
    }
  }

  /** Dealt like cards, so that a short run still meets every kind. Work goes on before, during and after. */
  async strike(workload: Workload): Promise<void> {
    const faults = this.faults(workload);
    const work = () => workload.step();
    if (this.deck.length === 0) this.deck = Object.keys(faults);
    const [name] = this.deck.splice(this.dice.between(0, this.deck.length - 1), 1);
    this.counts[name] = (this.counts[name] ?? 0) + 1;

    const inFlight = work();
    await sleep(this.dice.between(0, 150));
    const undo = await faults[name]();
    await Promise.all([inFlight, work(), sleep(this.dice.between(200, 1500))]);
    await undo();
    await Promise.all([work(), sleep(this.dice.between(0, 500))]);
  }

  /** The one harm that outlasts its strike. */
  setClocksRight(): void {
    for (const { machine } of this.agents) rmSync(join(machine.folder, 'skew-ms'), { force: true });
  }

  async stop(): Promise<void> {
    for (const { proxy } of this.agents) proxy.close();
    await this.fleet.stop();
    await Promise.all([this.postgres?.remove(), this.redis?.remove()]);
  }

  private faults(workload: Workload): Record<string, Fault> {
    const { machine, proxy } = this.dice.oneOf(this.agents);
    const hub = this.dice.oneOf(this.fleet.hubs);
    const skewMs = this.dice.between(-3 * HOUR_MS, 3 * HOUR_MS);
    const { postgres, redis } = this;
    const heal = () => proxy.heal();
    const nothing = () => undefined;
    const restartOf = (server: PostgresServer | RedisServer) => () => server.stop().then(() => () => server.start());
    return {
      cut: () => (proxy.cut(), nothing),
      drop: () => (proxy.drop(), heal),
      stall: () => (proxy.stall(), heal),
      'kill hub': () => hub.kill().then(() => () => hub.start()),
      'kill agent': () => machine.kill().then(() => () => machine.start()),
      'kill agent before spawn': () => this.killBeforeSpawn(machine, workload),
      'skew clock': () => (writeFileSync(join(machine.folder, 'skew-ms'), String(skewMs)), nothing),
      ...(postgres && { 'restart PostgreSQL': restartOf(postgres) }),
      ...(redis && { 'flush Redis': () => redis.flush().then(() => nothing), 'restart Redis': restartOf(redis) }),
    };
  }

  private killBeforeSpawn(machine: FleetMachine, workload: Workload) {
    writeFileSync(join(machine.folder, 'die-before-spawn'), '');
    return async () => {
      // Work of its own, so that the trap is certain to spring.
      await eventually(() => workload.submitCommand(this.fleet.hub, machine.link.name));
      await eventually(() => expect(machine.process.running).toBe(false));
      await machine.start();
    };
  }
}
