import { Database } from '@leeway/database';
import { DAY_MS, digestSchema, digestWords, HOUR_MS, LIMITS, MINUTE_MS, SECOND_MS } from '@leeway/protocol';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

const hub = await startTestHub();
afterAll(() => hub.stop());

let since;
beforeEach(() => {
  since = hub.clock.in(0);
  hub.clock.advance(SECOND_MS);
});
const digest = async (client = hub.owner) => digestSchema.parse(await client.digest({ since }));
const tokens = (input, output) => ({ input, cachedInput: 10 * input, output });

it('tells what ended, what moved and why, and whose tokens it took', async () => {
  const { machine, prompt, command, cwd, named } = workshop(hub);
  const agent = await machine('desk', { accounts: { first: 0, second: 50 } });
  const lead = await hub.owner.createLead({ name: 'night' });

  const moved = await prompt({ title: 'Moved' }, hub.client(lead.token));
  await agent.end(moved, 'limit', { reason: 'The week is used up.', tokens: tokens(100, 10) });
  await agent.end(moved, 'done', { tokens: tokens(200, 20) });
  await agent.end(await prompt({ title: 'Broke' }), 'failed', { reason: 'It broke.' });
  await agent.end(await prompt({ title: 'Refused' }), 'done', { reason: 'It was denied git.', tokens: tokens(1, 1) });
  await agent.end(await command({ title: 'Plain' }));

  const night = await digest();
  expect(digestWords(night)).toBe('3 done, 1 failed. 1 handed on.');
  expect(night.undecided.map(({ title }) => title)).toEqual(['Refused', 'Broke']);
  expect(night.ended.map(({ title }) => title)).toEqual(['Plain', 'Moved']);
  const on = (account) => ({ machine: named('desk'), account: named(account) });
  expect(night.moves).toMatchObject([
    { taskId: moved.id, from: on('first'), to: on('second'), outcome: 'limit', reason: 'The week is used up.' },
  ]);
  expect(night.byLead).toEqual([
    { id: lead.id, name: 'night', tasks: 1, done: 1, failed: 0, tokens: tokens(300, 30), unreported: 0 },
    { id: null, name: 'The owner', tasks: 3, done: 2, failed: 1, tokens: tokens(1, 1), unreported: 1 },
  ]);
  expect(night.byProject).toMatchObject([{ name: cwd, tasks: 4, done: 3, failed: 1, tokens: tokens(301, 31) }]);
  expect(night.byAccount).toMatchObject([
    { name: named('second'), tasks: 3, done: 2, failed: 1, tokens: tokens(201, 21), unreported: 1 },
    { name: named('first'), tasks: 1, done: 0, failed: 0, tokens: tokens(100, 10) },
  ]);

  const own = await digest(hub.client(lead.token));
  expect([digestWords(own), own.undecided, own.byLead.length]).toEqual(['1 done. 1 handed on.', [], 1]);
});

it('counts as handed on what a round does, and not every move', async () => {
  const { machine, prompt } = workshop(hub);
  const agent = await machine('desk', { accounts: { first: 0, second: 50 } });
  const task = await prompt();
  await agent.end(task, 'signed-out');
  await agent.end(task);
  const round = await hub.owner.previewRound({ since });
  expect([(await digest()).totals, round.totals]).toMatchObject([{ moves: 1, handedOn: 0 }, { handedOn: 0 }]);
});

it('tells what waited, for what and how long, and an end that it heard of late', async () => {
  const { machine, command } = workshop(hub);
  const agent = await machine('desk');
  const [first, second, brief] = [await command(), await command(), await command()];
  for (const task of [first, second, brief]) await agent.queue(task);
  await agent.end(brief);
  hub.clock.advance(2 * MINUTE_MS);
  await agent.queue(second, { reason: 'memory', words: 'Waiting for memory', canStartNow: false });
  hub.clock.advance(MINUTE_MS);
  await agent.start(first);
  expect((await digest()).waits).toEqual([
    { reason: 'room', tasks: 2, longestSeconds: 180, stillWaiting: 0, words: null },
    { reason: 'memory', tasks: 1, longestSeconds: 60, stillWaiting: 1, words: 'Waiting for memory' },
  ]);

  const [startedAt, endedAt] = [hub.clock.in(0), hub.clock.in(SECOND_MS)];
  hub.clock.advance(5 * SECOND_MS);
  since = hub.clock.in(-SECOND_MS);
  const { attemptId } = agent.assigned(first);
  await agent.tell({ attemptId, state: 'ended', startedAt, endedAt, outcome: { kind: 'done' } });
  expect((await digest()).ended).toMatchObject([{ id: first.id, endedAt }]);
  expect((await hub.owner.previewRound({ since })).finished).toMatchObject([{ id: first.id }]);
  await agent.end(second);
});

it('counts every task, however few it lists', async () => {
  const { machine, command } = workshop(hub);
  const agent = await machine('desk');
  const task = await command();
  await agent.end(task, 'failed', { reason: 'It broke.' });
  await hub.get(Database).$executeRaw`
    INSERT INTO "Task" SELECT (jsonb_populate_record(t, jsonb_build_object('id', 'copy_' || n, 'sequence', -n))).*
    FROM "Task" t, generate_series(1, 700) n WHERE id = ${task.id}`;
  const { totals, undecided, byLead } = await digest();
  expect([totals.failed, totals.undecided, byLead[0].failed]).toEqual([701, 701, 701]);
  expect(undecided).toHaveLength(LIMITS.digestRows);
});

it('says when tasks that old are not kept, and refuses a time to come', async () => {
  expect((await digest()).keptSince).toBeNull();
  expect((await hub.owner.digest({ since: hub.clock.in(-40 * DAY_MS) })).keptSince).toBe(hub.clock.in(-30 * DAY_MS));
  expect((await refusalOf(hub.owner.digest({ since: hub.clock.in(HOUR_MS) }))).detail).toMatch(/since.*later/);
});

it("goes to a webhook once a day, at the owner's hour", async () => {
  const received = [];
  const receiver = createServer(async (request, response) => response.end(void received.push(await json(request))));
  await once(receiver.unref().listen(0, '127.0.0.1'), 'listening');
  const sent = async () => {
    await hub.runChore('daily-digest');
    return hub.get(Database).notice.count({ where: { kind: 'digest' } });
  };
  hub.clock.advance(Date.parse('2027-01-10T22:29:00Z') - hub.clock.nowMs());
  await hub.owner.changeSettings({ digest: { at: '07:30', timeZone: 'Asia/Tokyo' } });
  await hub.owner.createWebhook({ url: `http://127.0.0.1:${receiver.address().port}`, kinds: ['digest'] });
  expect(await sent()).toBe(0);
  hub.clock.advance(MINUTE_MS);
  expect([await sent(), await sent()]).toEqual([1, 1]);
  await eventually(() => expect(received).toHaveLength(1));
  hub.clock.advance(DAY_MS + 3 * HOUR_MS);
  expect(await sent()).toBe(2);
  await eventually(() => expect(received).toHaveLength(2));
  expect(received[0]).toMatchObject({ kind: 'digest', text: expect.stringMatching(/^No task ended\./) });
  receiver.close();

  const refused = await refusalOf(hub.owner.changeSettings({ digest: { at: '7am', timeZone: 'Mars' } }));
  expect(refused.detail).toMatch(/such as 07:30.*such as Europe\/Oslo/);
});
