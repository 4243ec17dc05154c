import { LIMITS, MINUTE_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { Agents } from './agents.gateway.js';
import { MachineDirectory } from './machine-directory.js';
import { MachineReports } from './machine-reports.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const shown = async ({ id }) => (await hub.owner.machines()).machines.find((machine) => machine.id === id);
const refusal = (code) => ({ problem: { code } });

describe('linking', () => {
  it('spends a key once, however many race for it', async () => {
    const { key } = await hub.owner.createJoinKey();
    const joins = await Promise.allSettled(
      ['a', 'b', 'c'].map((name) => hub.client().join({ key, name: `racer-${name}` })),
    );
    expect(joins.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(joins.find(({ status }) => status === 'rejected').reason).toMatchObject(refusal('invalid_key'));
  });

  it('refuses a key after 15 minutes', async () => {
    const { key } = await hub.owner.createJoinKey();
    hub.clock.advance(15 * MINUTE_MS);
    await expect(hub.client().join({ key, name: 'late' })).rejects.toMatchObject(refusal('invalid_key'));
  });

  it('keeps the key when the name is taken', async () => {
    await hub.link('twin');
    const { key } = await hub.owner.createJoinKey();
    await expect(hub.client().join({ key, name: 'twin' })).rejects.toMatchObject(refusal('name_taken'));
    await expect(hub.client().join({ key, name: 'Büro 東京' })).resolves.toMatchObject({ name: 'Büro 東京' });
  });

  it('does not take a sign-in key for a join key', async () => {
    const { key } = await hub.owner.createSignInKey();
    await expect(hub.client().join({ key, name: 'browser' })).rejects.toMatchObject(refusal('invalid_key'));
  });

  it('pages by name without losing or repeating a machine', async () => {
    const names = [];
    let cursor;
    do {
      const page = await hub.owner.machines({ limit: 2, cursor });
      names.push(...page.machines.map(({ name }) => name));
      cursor = page.nextCursor;
    } while (cursor);
    expect(names).toEqual(['Büro 東京', expect.stringMatching(/^racer/), 'twin']);
  });
});

describe('status', () => {
  it('is online while a socket is open, and subscribers hear each change', async () => {
    const { events } = await hub.subscribe();
    const machine = await hub.link('laptop');
    const { socket } = await machine.connect();
    expect(await shown(machine)).toMatchObject({ status: 'online', connected: true });
    socket.close();
    await eventually(() =>
      expect(events('machine.updated').map(({ status }) => status)).toEqual(['unheard', 'online', 'unheard']),
    );
  });

  it('stays online when a newer socket replaces an older one', async () => {
    const machine = await hub.link('roaming');
    const older = await machine.connect();
    await machine.connect();
    await eventually(() => expect(older.socket.connected).toBe(false));
    expect(await shown(machine)).toMatchObject({ status: 'online' });
  });

  it('drops a removed machine at once, and frees its name', async () => {
    const machine = await hub.link('old');
    const { socket } = await machine.connect();
    await hub.owner.removeMachine('old');
    await eventually(() => expect(socket.connected).toBe(false));
    expect(await shown(machine)).toMatchObject({ status: 'revoked' });
    await expect(machine.connect()).rejects.toMatchObject({ data: { code: 'unauthorized' } });
    expect((await hub.link('old')).id).not.toBe(machine.id);
  });

  it('takes a removed machine off the list when it is removed again, and no namesake with it', async () => {
    const removed = await hub.link('cleared');
    await hub.owner.removeMachine('cleared');
    const namesake = await hub.link('cleared');
    await hub.owner.removeMachine(removed.id);
    expect([await shown(removed), await shown(namesake)]).toMatchObject([undefined, { status: 'unheard' }]);
    await expect(hub.owner.removeMachine(removed.id)).rejects.toMatchObject(refusal('not_found'));
  });

  it('keeps a machine that only posts online through a restart, until its report is old', async () => {
    const machine = await hub.link('poster');
    await hub.get(MachineReports).hear(machine.id, {}, 'post');
    await hub.owner.changeMachine('poster', { draining: true });
    await hub.restart();
    expect(await shown(machine)).toMatchObject({ status: 'online', connected: false, draining: true });
    hub.clock.advance(15 * MINUTE_MS);
    hub.get(MachineDirectory).checkStatuses();
    expect(await shown(machine)).toMatchObject({ status: 'unheard' });
  });

  it('remembers when a connected machine was last heard', async () => {
    const machine = await hub.link('remembered');
    await machine.connect();
    await hub.runChore('store-last-heard');
    await hub.restart();
    expect(await shown(machine)).toMatchObject({ status: 'unheard', lastHeardAt: hub.clock.in(0) });
  });
});

describe("an agent's socket", () => {
  it('passes capacity on, only when it changes', async () => {
    const { events } = await hub.subscribe();
    const { ask } = await (await hub.link('busy')).connect();
    for (const working of [1, 1, 2]) await ask('task.capacity', { atOnce: 4, working, waiting: 0 });
    const capacity = (working) => ({ machine: 'busy', atOnce: 4, working, waiting: 0 });
    await eventually(() => expect(events('task.capacity')).toEqual([capacity(1), capacity(2)]));
  });

  it('acknowledges bad input with the field', async () => {
    const { ask } = await (await hub.link('sloppy')).connect();
    await expect(ask('task.capacity', { atOnce: -1, working: 0, waiting: 0 })).rejects.toMatchObject({
      problem: { code: 'invalid_request', errors: [{ field: 'atOnce' }] },
    });
  });

  it('says which side to upgrade when protocols differ', async () => {
    const { token } = await hub.link('future');
    await expect(hub.connect('/agents', { token, protocol: 99 })).rejects.toMatchObject({
      data: { code: 'protocol_mismatch', detail: expect.stringContaining('Upgrade Leeway on the hub') },
    });
  });

  it("carries the hub's question, and refuses when nobody is there", async () => {
    const machine = await hub.link('asked');
    const ask = () => hub.get(Agents).ask(machine.id, 'task.start-now', { attemptId: 'a1' });
    await expect(ask()).rejects.toMatchObject({ code: 'unavailable' });
    const { socket } = await machine.connect();
    socket.on('task.start-now', ({ attemptId }, ack) => ack({ ok: true, answer: { refusal: attemptId } }));
    await expect(ask()).resolves.toEqual({ refusal: 'a1' });
  });

  it('refuses reports past the stated rate, until the next minute', async () => {
    const { id } = await hub.link('chatty');
    const report = () => hub.get(MachineReports).hear(id, { sentAt: hub.clock.in(90_000) }, 'socket');
    for (let count = 0; count < LIMITS.reportsPerMinute; count++) await report();
    await expect(report()).rejects.toMatchObject({ code: 'rate_limited' });
    hub.clock.advance(MINUTE_MS);
    await expect(report()).resolves.toMatchObject({ skewMs: 90_000 });
  });
});
