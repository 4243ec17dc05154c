import { statSync, writeFileSync } from 'node:fs';
import { Unreachable } from '@leeway/client/connection-errors';
import { LocalAgent } from '@leeway/client/local-agent';
import { editConfig } from '@leeway/home/config-edit';
import { AGENT_PROTOCOL_VERSION, type AgentHandshake, type AgentStatus, HOUR_MS } from '@leeway/protocol';
import { generate } from 'selfsigned';
import { eventually } from '../../../../test/support/eventually.js';
import { TestAgent } from '../agent.fixture.js';
import { FakeHub } from './fake-hub.fixture.js';
import { retryDelayMs, unreachable } from './link-status.js';
import { Uplink } from './uplink.js';

let agent: TestAgent;
beforeEach(() => {
  agent = new TestAgent();
});
afterEach(() => agent.close());

const stands = (state: string, words = /./) =>
  eventually(() => expect(agent.links.at(-1)).toEqual({ state, words: expect.stringMatching(words) }));
const reload = () => new LocalAgent(agent.paths.agentSocket).ask<AgentStatus>({ method: 'POST', path: '/reload' });
const offers = () => agent.hub.reports.flatMap(({ offer }) => offer ?? []);

describe('the link', () => {
  it('comes back by itself with a whole report, and sends nothing that was asked while it was down', async () => {
    await agent.start();
    await stands('connected');
    expect(agent.hub.handshakes).toMatchObject([{ token: 'made-up', protocol: AGENT_PROTOCOL_VERSION }]);
    await agent.hub.stop();
    await stands('unreachable', /Tasks here carry on/);
    const stale = { atOnce: 99, working: 0, waiting: 0 };
    await expect(agent.running!.app.get(Uplink).ask('task.capacity', stale)).rejects.toThrow(Unreachable);

    agent.hub.reports.length = 0;
    await agent.hub.start();
    await eventually(() =>
      expect(Object.keys(agent.hub.reports[0])).toEqual(expect.arrayContaining(['info', 'offer', 'load'])),
    );
    expect(agent.hub.capacities).not.toContainEqual(stale);
  });

  it.each([
    ['unauthorized', 'revoked', /leeway link/],
    ['protocol_mismatch', 'mismatched', /^Said by the hub/],
    ['unavailable', 'unreachable', /Said by the hub/],
  ] as const)('takes a refusal with %s to mean %s, and recovers from it', async (code, state, words) => {
    agent.hub.refusal = { code, detail: 'Said by the hub.' };
    await agent.start();
    await stands(state, words);
    agent.hub.refusal = null;
    await reload();
    await stands('connected');
  });

  it('shows each start on its journal, and begins a new history as another machine', async () => {
    const introduced = async (count: number) => {
      await agent.start();
      await eventually(() => expect(agent.hub.handshakes).toHaveLength(count));
      await agent.stop();
      return agent.hub.handshakes.at(-1) as AgentHandshake;
    };
    const [first, second] = [await introduced(1), await introduced(2)];
    expect(second.journal).toEqual({ id: first.journal!.id, count: 2, starts: [first.agentId, second.agentId] });
    agent.link({ machineId: 'another' });
    const third = await introduced(3);
    expect(third.journal).toMatchObject({ count: 1, starts: [third.agentId] });
    expect(third.journal!.id).not.toBe(first.journal!.id);
  });

  it("trusts the hub's own certificate under any name, and no other", async () => {
    const [own, other] = await Promise.all(
      [1, 2].map(() => generate([{ name: 'commonName', value: 'hub' }], { keyType: 'ec', algorithm: 'sha256' })),
    );
    agent = new TestAgent(await new FakeHub({ key: own.private, cert: own.cert }).start());
    agent.link({ certificate: other.cert });
    await agent.start();
    await stands('unreachable', /certificate/);
    expect(agent.hub.handshakes).toEqual([]);
    agent.link({ certificate: own.cert });
    await stands('connected');
  });

  it('is made afresh at once after a sleep', async () => {
    await agent.start();
    // "Connected" comes a moment sooner, and a request on its way is lost with its connection.
    await eventually(() => expect(agent.hub.ordersAsked).toBe(1));
    agent.clock.sleep(HOUR_MS);
    await agent.clock.advance(1000);
    await eventually(() => expect(agent.hub.ordersAsked).toBe(2));
    expect(agent.hub.handshakes).toHaveLength(2);
  });

  it('is tried again within four seconds however long the hub was away, at moments spread by chance', () => {
    const delays = [0, 0.5, 1].map((chance) => retryDelayMs(unreachable('', ''), 5000, chance));
    expect(delays).toEqual([1000, 2500, 4000]);
  });
});

describe('reports', () => {
  it('carry the load every five seconds, and the offer only when the config changes it', async () => {
    await agent.start();
    await stands('connected');
    await agent.advanceUntil(() => expect(agent.hub.reports.length).toBeGreaterThan(5));
    expect(Object.keys(agent.hub.reports.at(-1)!).sort()).toEqual(['load', 'sentAt']);

    await editConfig(agent.machine.env, { allow: [agent.vendor.folder] });
    await reload();
    expect(offers().at(-1)).toMatchObject({ folders: [agent.work, agent.vendor.folder], maxPermission: 'edit' });
  });

  it('name a mistake in the config, whose last good version stays in use', async () => {
    await agent.start();
    await stands('connected');
    writeFileSync(agent.paths.config, '{ "allowCommands": "yes" }');
    const problems = [expect.stringContaining('config.json: allowCommands: expected boolean')];
    expect((await reload()).problems).toEqual(problems);
    expect(agent.hub.reports.findLast(({ info }) => info)?.info?.problems).toEqual(problems);
    expect(offers().at(-1)?.commands).toBe(true);
    agent.configure({});
    expect((await reload()).problems).toEqual([]);
  });
});

describe('a home', () => {
  it('has one agent, whose socket only the owner can open', async () => {
    await agent.start();
    await expect(agent.start()).rejects.toThrow(/An agent is already running on/);
    expect(statSync(agent.paths.agentSocket).mode & 0o777).toBe(0o600);
    expect((await reload()).pid).toBe(process.pid);
  });
});
