import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const shown = async ({ id }) => (await hub.owner.machines()).machines.find((machine) => machine.id === id);
const IN_USE = { data: { code: 'link_in_use' } };
const info = (version) => ({ version, platform: 'linux-x64', searched: [], problems: [] });

/** The agent that made the last of these starts, which are one letter each. */
async function agent({ token }, starts: string, journal = {}) {
  const history = { id: 'journal', count: starts.length, starts: [...starts], ...journal };
  const { socket } = await hub.connect('/agents', { token, agentId: starts.at(-1), journal: history });
  return socket.on('ping', (_, acknowledge) => acknowledge({ ok: true, answer: null }));
}

async function cameAndWent(machine, starts: string) {
  (await agent(machine, starts)).close();
  await eventually(async () => expect((await shown(machine)).connected).toBe(false));
}

describe('a link', () => {
  it('stays with the agent that has it, and the owner hears of the copy', async () => {
    const machine = await hub.link('cloned');
    await machine.client.report({ info: info('0.1.0') });
    const original = await agent(machine, 'a');
    await expect(agent(machine, 'ab')).rejects.toMatchObject(IN_USE);
    await expect(agent(machine, 'c', { id: 'new' })).rejects.toMatchObject(IN_USE);
    await expect(machine.connect()).rejects.toMatchObject(IN_USE);
    expect(original.connected).toBe(true);

    const words = expect.stringMatching(/second agent came as cloned.*leeway link/);
    expect((await shown(machine)).info.problems).toEqual([words]);
    expect(hub.logs).toContainEqual(expect.objectContaining({ msg: words }));
    const notices = () => hub.get(Database).notice.count({ where: { kind: 'machine-copied' } });
    await eventually(async () => expect(await notices()).toBe(3));
    hub.clock.advance(DAY_MS);
    await machine.client.report({});
    expect((await shown(machine)).info.problems).toEqual([]);
  });

  it('goes to one of two copies that start together', async () => {
    const machine = await hub.link('raced');
    await cameAndWent(machine, 'a');
    const tries = await Promise.allSettled([agent(machine, 'ab'), agent(machine, 'ac')]);
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  it.each([
    ['a copy that went its own way', 'ac'],
    ['a copy that has started more often', 'acde'],
    ['an earlier state of the home', 'a'],
  ])('is refused to %s, even while its agent is away', async (name, starts) => {
    const machine = await hub.link(name);
    await cameAndWent(machine, 'ab');
    await expect(agent(machine, starts)).rejects.toMatchObject(IN_USE);
  });

  it.each([
    ['a restart', 'abc', {}],
    ['restarts that the hub never heard of', 'abcde', {}],
    ['more restarts than are remembered', 'xyz', { count: 500 }],
    ['a new journal', 'x', { id: 'new' }],
  ])('passes on after %s', async (name, starts, journal) => {
    const machine = await hub.link(name);
    await cameAndWent(machine, 'ab');
    expect((await agent(machine, starts, journal)).connected).toBe(true);
  });

  it('does not offer a new journal what the old one may have started', async () => {
    const machine = await hub.link('wiped');
    const offer = {
      folders: ['/work'],
      projects: [],
      commands: true,
      harnesses: [],
      endpoints: [],
      maxPermission: 'edit',
    };
    await machine.client.report({ offer });
    const first = await agent(machine, 'a');
    const { id } = await hub.owner.submitTask({ cwd: '/work', command: ['true'] });
    const offered = async (socket) => (await socket.emitWithAck('orders', { known: [] })).answer.assignments;
    expect(await offered(first)).toHaveLength(1);
    first.close();
    const restarted = await agent(machine, 'ab');
    expect(await offered(restarted)).toHaveLength(1);
    restarted.close();
    expect(await offered(await agent(machine, 'x', { id: 'new' }))).toEqual([]);
    expect(await hub.owner.task(id)).toMatchObject({ status: 'lost' });
  });

  it('takes a late disconnect for no copy', async () => {
    const machine = await hub.link('late');
    await agent(machine, 'a');
    const again = await agent(machine, 'a');
    again.off('ping').on('ping', () => again.close());
    expect((await agent(machine, 'ab')).connected).toBe(true);
  });
});

it.each([
  ['0.0.10', true],
  ['10.0.0', false],
])('says whether an agent of version %s is behind', async (version, behind) => {
  const machine = await hub.link(`version ${version}`);
  await machine.client.report({ info: info(version) });
  expect(await shown(machine)).toMatchObject({ behind });
});

it('forgets when it heard a machine by a clock that was fast', async () => {
  const machine = await hub.link('heard late');
  for (const ms of [3 * HOUR_MS, -3 * HOUR_MS + MINUTE_MS]) {
    hub.clock.advance(ms);
    await machine.client.report({});
  }
  await hub.restart();
  expect(await shown(machine)).toMatchObject({ status: 'online', lastHeardAt: hub.clock.in(0) });
});
