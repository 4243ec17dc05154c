import { LocalAgent } from '@leeway/client/local-agent';
import { type AgentStatus, HOUR_MS } from '@leeway/protocol';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetHome, FleetMachine } from '../support/fleet-member.js';
import { MarkedWork } from '../support/marked-work.js';
import { PostgresServer, RedisServer } from '../support/services.js';
import type { Dice } from './dice.js';
import { FlakyProxy } from './flaky-proxy.js';
import type { FaultWorkload } from './workload.js';

const TAMPERED = { NODE_OPTIONS: `--import=${pathToFileURL(resolve('test/faults/tamper.mjs'))}` };
/** Just long enough for an agent to know that it has slept. */
const SLEEP_MS = 3200;

/** Does harm, runs `meanwhile` while it lasts, and undoes it. */
type Fault = (meanwhile: () => Promise<unknown>) => Promise<unknown>;

interface Agent {
  machine: FleetMachine;
  proxy: FlakyProxy;
}

/** Hubs, two agents behind proxies, and everything that can go wrong with them. */
export class Chaos {
  readonly fleet = new Fleet();
  readonly agents: Agent[] = [];
  readonly counts: Record<string, number> = {};
  /** What each kind took in all, to show where a long run's time goes. */
  readonly seconds: Record<string, number> = {};
  /** Tasks that were stopped while their agent slept. */
  readonly stopped = new MarkedWork(this.fleet);
  private postgres?: PostgresServer;
  private redis?: RedisServer;
  private deck: string[] = [];
  private readonly dealt: string[] = [];

  constructor(private readonly dice: Dice) {}

  async start(deployment: 'embedded' | 'servers'): Promise<void> {
    if (deployment === 'embedded') {
      await this.fleet.addHub({ env: TAMPERED });
    } else {
      [this.postgres, this.redis] = await Promise.all([PostgresServer.start(), RedisServer.start()]);
      const env = { ...TAMPERED, LEEWAY_DATABASE_URL: this.postgres.url, LEEWAY_REDIS_URL: this.redis.url };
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
  async strike(workload: FaultWorkload): Promise<void> {
    const faults = this.faults(workload);
    if (this.deck.length === 0) this.deck = Object.keys(faults);
    const [name] = this.deck.splice(this.dice.between(0, this.deck.length - 1), 1);
    this.dealt.push(name);
    this.counts[name] = (this.counts[name] ?? 0) + 1;

    const beganAtMs = performance.now();
    const [lastsMs, strikesInMs] = [this.dice.between(100, 700), this.dice.between(0, 150)];
    // A request to a frozen server is answered only once the fault is over, so none is awaited until then.
    const requests: Promise<unknown>[] = [];
    const work = (forMs: number) => (requests.push(workload.step().catch((error: unknown) => error)), sleep(forMs));
    await work(strikesInMs);
    await faults[name](() => work(lastsMs)).catch((cause: unknown) => {
      throw new Error(`Fault ${this.dealt.length} failed, the last of: ${this.dealt.slice(-4).join(', ')}`, { cause });
    });
    await work(0);
    expect((await Promise.all(requests)).filter(Boolean)).toEqual([]);
    this.seconds[name] = (this.seconds[name] ?? 0) + (performance.now() - beganAtMs) / 1000;
  }

  /** The one harm that outlasts its strike. */
  setClocksRight(): void {
    for (const { machine } of this.agents) setClock(machine, 0);
  }

  async stop(): Promise<void> {
    for (const { proxy } of this.agents) proxy.close();
    await this.fleet.stop();
    await Promise.all([this.postgres?.remove(), this.redis?.remove()]);
  }

  private faults(workload: FaultWorkload): Record<string, Fault> {
    const agent = this.dice.oneOf(this.agents);
    const { machine, proxy } = agent;
    const hub = this.dice.oneOf(this.fleet.hubs);
    const skewMs = this.dice.between(-3 * HOUR_MS, 3 * HOUR_MS);
    const { postgres, redis } = this;
    const between =
      (harm: () => unknown, undo: () => unknown): Fault =>
      async (meanwhile) => {
        await harm();
        await meanwhile();
        await undo();
      };
    const onTheLink = (harm: () => void) =>
      between(
        () => connected(machine).then(harm),
        () => proxy.heal(),
      );
    const restartOf = (server: { start(): unknown }, stop: () => unknown) => between(stop, () => server.start());
    return {
      cut: () => connected(machine).then(() => proxy.cut()),
      drop: onTheLink(() => proxy.drop()),
      stall: onTheLink(() => proxy.stall()),
      'kill hub': restartOf(hub, () => hub.kill()),
      'kill agent': restartOf(machine, () => machine.kill()),
      'kill agent before spawn': () => this.killBeforeSpawn(machine, workload),
      'agent sleeps': (meanwhile) => this.sleepThroughStop(machine, meanwhile),
      'copy home': (meanwhile) => this.copyHome(agent, meanwhile),
      restore: (meanwhile) => this.restore(workload, meanwhile),
      "set agent's clock": async () => setClock(machine, skewMs),
      "set hub's clock": between(
        () => setClock(hub, skewMs),
        () => setClock(hub, 0),
      ),
      ...(postgres &&
        redis && {
          'restart PostgreSQL': restartOf(postgres, () => postgres.stop()),
          'freeze PostgreSQL': (meanwhile) => this.freeze(postgres, meanwhile),
          'flush Redis': () => redis.flush(),
          'restart Redis': restartOf(redis, () => redis.stop()),
          'freeze Redis': (meanwhile) => this.freeze(redis, meanwhile),
        }),
    };
  }

  private async killBeforeSpawn(machine: FleetMachine, workload: FaultWorkload) {
    await connected(machine);
    writeFileSync(join(machine.folder, 'die-before-spawn'), '');
    // Work of its own, so that the trap is certain to spring.
    await eventually(() => workload.submitCommand(this.fleet.hub, machine.link.name));
    await eventually(() => expect(machine.process.running).toBe(false));
    await machine.start();
  }

  private async sleepThroughStop(machine: FleetMachine, meanwhile: () => Promise<unknown>) {
    const [first, next] = ['first', 'stopped'].map((name) => `${name}-${this.counts['agent sleeps']}`);
    await this.settled();
    await this.stopped.start(first, { machine: machine.link.name, priority: 'high' });
    await this.stopped.queueAfter(next, first);
    machine.process.child.kill('SIGSTOP');
    this.stopped.finish(first, next);
    await Promise.all([this.fleet.hub.client.stopTask(this.stopped.ids[next]), meanwhile(), sleep(SLEEP_MS)]);
    machine.process.child.kill('SIGCONT');
    // A restore would forget a stop that the machine has yet to hear of, and a restart is another fault.
    await this.stopped.is(next, { status: 'stopped' });
  }

  /** While the original is connected. A copy that comes while it is away is taken for its restart. */
  private async copyHome({ machine, proxy }: Agent, meanwhile: () => Promise<unknown>) {
    await this.settled();
    const copy = this.fleet.copyOf(machine, 'copy');
    copy.pointAt(proxy.hubUrl);
    await Promise.all([copy.start(), meanwhile()]);
    await eventually(() => expect(copy.process.stderr).toContain('This home is a copy'));
    await copy.kill();
    rmSync(copy.folder, { recursive: true });
  }

  private async restore(workload: FaultWorkload, meanwhile: () => Promise<unknown>) {
    const { hub, hubs, folder } = this.fleet;
    const backup = join(folder, 'backup.gz');
    await this.settled();
    const forgetSince = await workload.checkpoint();
    await hub.output(['backup', backup, '--force']);
    await meanwhile();
    await meanwhile();
    await Promise.all(hubs.map((each) => each.kill()));
    await forgetSince();
    // PostgreSQL takes a moment to see that the hubs are gone.
    await eventually(() => hub.output(['restore', backup, '--replace']));
    await Promise.all(hubs.map((each) => each.start()));
  }

  private async freeze(server: PostgresServer | RedisServer, meanwhile: () => Promise<unknown>) {
    const thaw = server.freeze();
    try {
      const [{ status }] = await Promise.all([fetch(`${this.fleet.hub.url}/readyz`), meanwhile()]);
      expect(status).toBe(503);
    } finally {
      thaw();
    }
  }

  /** For a fault that means nothing until the last one has passed. */
  private async settled(): Promise<void> {
    for (const { url } of this.fleet.hubs) {
      await eventually(async () => expect((await fetch(`${url}/readyz`)).status).toBe(200));
    }
    await Promise.all(this.agents.map(({ machine }) => connected(machine)));
  }
}

/** Harm to a link that is down would be none, so this does not wait out the agent's back-off. */
async function connected({ paths }: FleetMachine): Promise<void> {
  const agent = new LocalAgent(paths.agentSocket);
  await eventually(async () => {
    const { state } = (await agent.ask<AgentStatus>({ method: 'GET', path: '/status' })).link;
    if (state === 'unreachable') await agent.ask({ method: 'POST', path: '/reload' });
    expect(state).toBe('connected');
  });
}

function setClock({ folder }: FleetHome, byMs: number): void {
  writeFileSync(join(folder, 'skew-ms'), String(byMs));
}
