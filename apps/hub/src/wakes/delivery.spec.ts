import { Database } from '@leeway/database';
import { DAY_MS, LIMITS } from '@leeway/protocol';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { eventually } from '../../../../test/support/eventually.js';
import { workshop } from '../tasks/scripted-agent.fixture.js';
import { Wakes } from './wakes.service.js';
import { startWarnedFleet } from './warned-fleet.fixture.js';

let hub, machine, scene, agent;
beforeAll(async () => {
  ({ hub, machine, scene } = await startWarnedFleet());
  agent = await machine.connect();
});
afterAll(() => hub.stop());

let keys = 0;
const draft = (leadId, text = 'Done.') => ({ key: `test:${++keys}`, kind: 'task-ended', leadId, text });
const wake = (leadId, text?) => hub.get(Wakes).send([draft(leadId, text)]);
const open = (sessionId, rest = {}) =>
  agent.ask('session.open', { sessionId, name: sessionId, permission: 'full', ...rest });
const listed = async ({ id }) => (await hub.owner.leads()).leads.find((lead) => lead.id === id);
const refusal = (code) => ({ problem: { code } });

describe('a session', () => {
  it('is one lead with one token, however often it asks, and is seated until it ends', async () => {
    const { read, window } = scene();
    const accountId = await read('work', window(1));
    const [lead, again] = await Promise.all([open('one', { harness: 'claude', profileLabel: 'work' }), open('one')]);
    expect(again).toEqual(lead);
    expect((await open('two')).id).not.toBe(lead.id);
    expect(await hub.client(lead.token).whoAmI()).toMatchObject({ kind: 'lead', leadId: lead.id });
    expect(await listed(lead)).toMatchObject({
      harness: 'claude',
      machine: 'laptop',
      seats: [{ kind: 'session', accountChoice: { accountId } }],
    });
    await agent.ask('session.end', { sessionId: 'one' });
    expect((await listed(lead)).seats).toEqual([]);
  });

  it('gets a new token after a revocation, and loses it with its machine', async () => {
    const other = await (await hub.link('borrowed')).connect();
    const ask = () => other.ask('session.open', { sessionId: 'one', name: 'one', permission: 'edit' });
    const first = await ask();
    await hub.owner.revokeToken((await hub.client(first.token).whoAmI()).tokenId);
    const second = await ask();
    await expect(hub.client(first.token).whoAmI()).rejects.toMatchObject(refusal('unauthorized'));
    expect((await hub.client(second.token).whoAmI()).leadId).toBe(first.id);
    await hub.owner.removeMachine('borrowed');
    await expect(hub.client(second.token).whoAmI()).rejects.toMatchObject(refusal('unauthorized'));
  });

  it('that is a task is the parent of what it delegates, with no wider permission and no second seat', async () => {
    const { machine, prompt, named } = workshop(hub);
    const worker = await machine('worker', { accounts: { work: 10 } });
    const parent = await prompt({ permission: 'read-only' });
    await worker.start(parent);
    const { attemptId } = worker.assigned(parent);
    await expect(open('thief', { attemptId })).rejects.toMatchObject(refusal('not_found'));

    await worker.lead({ sessionId: 'inside', attemptId });
    const lead = await worker.lead({ sessionId: 'inside', harness: 'claude', profileLabel: named('work') });
    const child = await prompt({}, lead.client);
    await worker.orders();
    expect(child.parentId).toBe(parent.id);
    expect(await hub.get(Database).task.findUnique({ where: { id: child.id } })).toMatchObject({
      permission: 'read-only',
    });
    expect((await listed(lead)).seats.map(({ kind }) => kind)).toEqual(['task']);
    await worker.end(child);
    await worker.end(parent);
  });

  it("is retired after a week unseen, unlike the owner's leads", async () => {
    const [idle, busy, made] = [await open('idle'), await open('busy'), await scene().lead()];
    hub.clock.advance(8 * DAY_MS);
    await open('busy');
    await hub.runChore('retire-leads');
    expect([await listed(idle), await listed(busy), await listed(made)].map(Boolean)).toEqual([false, true, true]);
  });
});

describe('a wake', () => {
  it('reaches its own lead, owners and readers, and no other lead', async () => {
    const [mine, theirs] = [await scene().lead(), await scene().lead()];
    const reader = await hub.owner.createToken({ kind: 'reader', name: 'wall' });
    const [other, ...hearers] = await Promise.all(
      [theirs.token, mine.token, reader.token, hub.ownerToken].map(hub.subscribe),
    );
    await wake(mine.id, 'Mine.');
    await wake(theirs.id, 'Theirs.');
    for (const { events } of hearers)
      await eventually(() => expect(events('lead.wake')[0]).toMatchObject({ leadId: mine.id, text: 'Mine.' }));
    await eventually(() => expect(other.events('lead.wake')).toMatchObject([{ text: 'Theirs.' }]));
    await expect(theirs.client.wakes(mine.id)).rejects.toMatchObject(refusal('forbidden'));
    await expect(theirs.client.readWakes(mine.id)).rejects.toMatchObject(refusal('forbidden'));
    await expect(theirs.client.removeLead(mine.id)).rejects.toMatchObject(refusal('forbidden'));
  });

  it('ends a long poll, goes to one of two readers, and stays listed once read', async () => {
    const lead = await scene().lead();
    await wake(lead.id, 'First.');
    const waiting = lead.client.wakes('me', { cursor: (await lead.wakes())[0].id, waitSeconds: 60 });
    await wake(lead.id, 'Second.');
    expect((await waiting).wakes).toMatchObject([{ text: 'Second.' }]);

    const reads = await Promise.all([lead.client.readWakes('me'), lead.client.readWakes(lead.id)]);
    expect(reads.flatMap(({ wakes }) => wakes.map(({ text }) => text)).sort()).toEqual(['First.', 'Second.']);
    expect((await lead.client.wakes('me', { unread: true })).wakes).toEqual([]);
    expect(await lead.wakes()).toHaveLength(2);
  });

  it('is pushed to a Codex thread, again after a failure, even if it was never queued', async () => {
    const lead = await open('thread', { harness: 'codex', profileLabel: 'default' });
    const pushed = [];
    agent.socket.on('wake.deliver', (delivery, acknowledge) => {
      acknowledge({ ok: true, answer: { failure: pushed.push(delivery) === 1 ? 'The thread is locked.' : null } });
    });
    await hub.get(Wakes).store(hub.get(Database), [draft(lead.id)]);
    await hub.runChore('sweep-wakes');
    const delivery = { sessionId: 'thread', profileLabel: 'default', text: 'Done.' };
    await eventually(() => expect(pushed).toMatchObject([delivery, delivery]));
    await eventually(async () =>
      expect(await hub.get(Database).wake.count({ where: { awaits: { not: null } } })).toBe(0),
    );
  });

  it('is held while its thread is in a tool call, and pushed afterwards unless the call read it', async () => {
    const lead = await open('calling', { harness: 'codex', profileLabel: 'default' });
    const [held, pushed] = [[], []];
    let inCall = true;
    agent.socket.removeAllListeners('wake.deliver');
    agent.socket.on('wake.deliver', ({ wakeId, text }, acknowledge) => {
      (inCall ? held : pushed).push({ wakeId, text });
      acknowledge({ ok: true, answer: { failure: null, ...(inCall && { inCall }) } });
    });
    await hub.get(Wakes).send([draft(lead.id, 'Carried.'), draft(lead.id, 'Missed.')]);
    await eventually(() => expect(new Set(held.map(({ text }) => text)).size).toBe(2));
    await hub.owner.readWakes(lead.id, { ids: [held.find(({ text }) => text === 'Carried.').wakeId] });
    const awaited = () => hub.get(Database).wake.count({ where: { awaits: { not: null } } });
    await eventually(async () => expect(await awaited()).toBe(1));
    inCall = false;
    await eventually(async () => expect(await awaited()).toBe(0));
    expect(pushed).toMatchObject([{ text: 'Missed.' }]);
    expect(JSON.stringify(hub.logs)).not.toContain('DelayedError');
  });

  it('stays while unread, up to a limit', async () => {
    const lead = await scene().lead();
    await hub.get(Wakes).send([draft(lead.id, 'Oldest.')]);
    await hub.get(Wakes).send(Array.from({ length: LIMITS.unreadWakesPerLead }, () => draft(lead.id)));
    hub.clock.advance(100 * DAY_MS);
    await hub.runChore('forget-wakes');
    expect((await listed(lead)).unreadWakes).toBe(LIMITS.unreadWakesPerLead);
    expect((await lead.wakes())[0].text).toBe('Done.');
  });
});

describe('a webhook', () => {
  const received = [];
  const statuses = new Map();
  const at = (path) => received.filter((request) => request.path === path);
  const receiver = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await text(request) });
    if (request.url !== '/hangs') response.writeHead(statuses.get(request.url)?.shift() ?? 200).end();
  });
  const add = (path, rest = {}, login = '') =>
    hub.owner.createWebhook({ url: `http://${login}127.0.0.1:${receiver.address().port}${path}`, ...rest });

  beforeAll(() => once(receiver.listen(0, '127.0.0.1'), 'listening'));
  afterEach(async () => {
    for (const { id } of (await hub.owner.webhooks()).webhooks) await hub.owner.removeWebhook(id);
    receiver.closeAllConnections();
  });
  afterAll(() => receiver.close());

  it('hears of an account once in each form, with no lead or several, while another hangs', async () => {
    const { read, window, lead } = scene();
    await add('/hangs');
    const { secret } = await add('/json');
    await add('/slack', { format: 'slack' });
    await add('/ntfy', { format: 'ntfy' }, 'me:p%40ss@');
    const accountId = await read('R&D é', window(84));
    await eventually(() =>
      expect(['/hangs', '/json', '/slack', '/ntfy'].map((path) => at(path).length)).toEqual([1, 1, 1, 1]),
    );

    const [{ body, headers }] = at('/json');
    expect(JSON.parse(body)).toMatchObject({ id: headers['webhook-id'], kind: 'run-out', accountId });
    const sentAt = new Date(headers['webhook-timestamp'] * 1000);
    expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(headers['webhook-id'], sentAt, body));
    expect(JSON.parse(at('/slack')[0].body).text).toContain('"R&amp;D é"');
    expect(at('/ntfy')).toMatchObject([
      {
        body: expect.stringContaining('"R&D é"'),
        headers: { title: 'Leeway: run-out', authorization: `Basic ${btoa('me:p@ss')}` },
      },
    ]);

    await lead(accountId);
    await (await lead(accountId)).afterRound();
    await read('R&D é', window(100));
    await eventually(() =>
      expect(at('/json').map(({ body }) => JSON.parse(body).kind)).toEqual(['run-out', 'ran-out']),
    );
  });

  it('is tried again in order, skips a message that it refuses, and stays out of the logs', async () => {
    await wake(null, 'Before it existed.');
    statuses.set('/secret-path', [503, 400]);
    const { secret } = await add('/secret-path', { kinds: ['task-ended'], format: 'ntfy' });
    await wake(null, 'One.');
    await wake(null, 'Two.');
    await eventually(() => expect(at('/secret-path').map(({ body }) => body)).toEqual(['One.', 'One.', 'Two.']));
    const logs = JSON.stringify(hub.logs);
    expect(logs).toContain('status 503');
    expect([logs.includes('secret-path'), logs.includes(secret)]).toEqual([false, false]);
    expect((await hub.owner.webhooks()).webhooks[0]).not.toHaveProperty('secret');
  });

  it('can be tested', async () => {
    statuses.set('/tested', [404]);
    const { id } = await add('/tested');
    expect(await hub.owner.testWebhook(id)).toMatchObject({
      lastError: 'It answered with status 404.',
      lastDeliveredAt: null,
    });
    expect(await hub.owner.testWebhook(id)).toMatchObject({ lastError: null, lastDeliveredAt: hub.clock.in(0) });
  });
});
