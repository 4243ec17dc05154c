import { Database } from '@leeway/database';
import { HOUR_MS, MINUTE_MS, SECOND_MS, usageSchema, workerAccountsSchema } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { Peers } from '../platform/peers.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED } from '../settings/settings.service.js';
import { AccountLedger } from './account-ledger.js';
import { READING_ACCEPTED } from './account-signals.js';
import { accountsOn, refusal } from './accounts.fixture.js';

const hub = await startTestHub();
const { week, session, profile, machineWith, account, removeMachines } = accountsOn(hub);
afterEach(removeMachines);
afterAll(() => hub.stop());

const used = async (label) => (await account(label)).usage.windows[0].usedPercent;
const writes = () => hub.get(AccountLedger).revision;

function heard(signal) {
  const payloads = [];
  hub.get(Signals).on(signal, (payload) => payloads.push(payload));
  return payloads;
}

describe('the ranking', () => {
  it.each(['/v1/worker-accounts', '/v1/usage'])('answers 304 at %s until it means something else', async (path) => {
    await machineWith('desk', profile('tagged', [week(10)]));
    const headers = { 'if-none-match': (await hub.request('GET', path)).headers.get('etag') };
    hub.clock.advance(SECOND_MS);
    expect(await hub.request('GET', path, { headers })).toMatchObject({ status: 304, body: '' });
    expect((await hub.request('GET', path, { headers, token: null })).status).toBe(401);
    await hub.owner.hold('tagged');
    expect((await hub.request('GET', path, { headers })).body.accounts).toMatchObject([{ held: true }]);
    await hub.owner.release('tagged');
  });

  it('serves the formula, in the documented shapes', async () => {
    await machineWith(
      'desk',
      profile('big', [week(84, 113.7146)], { plan: 'max_20x' }),
      profile('small', [week(1, 103.698)]),
      profile('unread', null),
    );
    const { headers, body } = await hub.request('GET', '/v1/worker-accounts');
    expect(headers.get('content-type')).toMatch(/^application\/json/);
    expect(workerAccountsSchema.parse(body)).toEqual(body);
    expect(body.accounts).toMatchObject([
      { label: 'small', rank: 1, sparePerDay: expect.closeTo(0.2254, 4), machines: ['desk'] },
      { label: 'big', rank: 2, sparePerDay: expect.closeTo(-1.3504, 4), planWeight: 4, headroom: 0.16 },
      { label: 'unread', rank: 3, sparePerDay: null },
    ]);
    expect(body.recommendations).toMatchObject([{ harness: 'claude', account: 'small' }]);

    const usage = await hub.owner.usage();
    expect(usageSchema.parse(usage)).toEqual(usage);
    expect(usage.accounts[1].usage.windows[0].pace.percentPerDay).toBeCloseTo(37.14, 2);
  });

  it("gives a machine its own allocation, and refuses a name it doesn't know", async () => {
    await machineWith('near', profile('only-near', [week(10)]));
    await machineWith('far', profile('only-far', [week(40)]));
    expect(await account('only-far')).toMatchObject({ rank: 2 });
    expect((await hub.owner.usage({ machine: 'far' })).accounts).toMatchObject([{ label: 'only-far', rank: 1 }]);
    await expect(hub.owner.workerAccounts({ machine: 'nowhere' })).rejects.toMatchObject(refusal('not_found'));
  });

  it('is under a second old, and fresh after a setting or a machine changes', async () => {
    await machineWith('desk', profile('cached', [week(10)]));
    const { observedAt } = await hub.owner.workerAccounts();
    hub.clock.advance(100);
    expect(await hub.owner.workerAccounts()).toMatchObject({ observedAt });
    hub.clock.advance(900);
    expect(await hub.owner.workerAccounts()).toMatchObject({ observedAt: hub.clock.in(0) });

    await hub.owner.changeSettings({ planWeights: { claude: { max_5x: 2 } } });
    expect(await account('cached')).toMatchObject({ planWeight: 2 });
    await hub.owner.changeSettings({ planWeights: null });
    await hub.owner.changeMachine('desk', { draining: true });
    expect(await account('cached')).toMatchObject({ eligible: false, reason: 'desk is draining' });
  });

  it('holds and releases by label or id', async () => {
    await machineWith('desk', profile('aside', [week(10)]), profile('next', [week(40)]));
    const held = await hub.owner.hold('aside', { reason: 'demo on Friday' });
    expect(held).toMatchObject({ held: true, rank: null, reason: 'held by the owner: demo on Friday' });
    expect(await account('next')).toMatchObject({ rank: 1 });
    expect(await hub.owner.release(held.id)).toMatchObject({ held: false, rank: 1 });
    await expect(hub.owner.hold('nobody')).rejects.toMatchObject(refusal('not_found'));
  });

  it('keeps readings, holds and policy through a restart', async () => {
    await machineWith('desk', profile('kept', [session(5), week(30), week(9, 84, 'opus')]), profile('kept-held', null));
    await hub.owner.hold('kept-held');
    await hub.owner.changePolicy('kept', { keepBackPercent: 20 });
    const before = await hub.owner.usage();
    await hub.restart();
    expect(await hub.owner.usage()).toEqual(before);
  });
});

describe('reports', () => {
  it('make one row of an account on several machines, with its most recently measured reading', async () => {
    const identity = 'org:shared';
    const first = await machineWith('first', profile('shared', [week(50)], { ageMs: MINUTE_MS }));
    await machineWith('second', profile('alias', [week(20)], { identity, ageMs: HOUR_MS }));
    expect((await hub.owner.workerAccounts()).accounts).toMatchObject([
      { label: 'shared', machines: ['first', 'second'], usage: { ageSeconds: 60, windows: [{ usedPercent: 50 }] } },
    ]);

    await first.post(profile('shared', [session(3)]));
    expect((await account('shared')).usage.windows).toMatchObject([{ id: 'session' }]);
  });

  it('never join accounts by email or label', async () => {
    await machineWith('first', profile('twin', null, { identity: 'org-a:user' }));
    await machineWith('second', profile('twin', null, { identity: 'org-b:user' }));
    expect((await hub.owner.workerAccounts()).accounts).toHaveLength(2);
    await hub.owner.renameAccount('twin', 'first twin');
    await expect(hub.owner.hold('twin')).rejects.toMatchObject(refusal('ambiguous_account'));
  });

  it('give each account a name of its own, which outlasts its label and its absence', async () => {
    const ada = { email: 'ada@acme.test', identity: 'org:ada' };
    const names = async () => (await hub.owner.workerAccounts()).accounts.map(({ name }) => name).sort();
    const desk = await machineWith('desk', profile('default', null, ada));
    await machineWith('laptop', profile('default', null, { ...ada, harness: 'codex' }));
    expect(await names()).toEqual(['ada', 'ada-codex']);

    await desk.post();
    await machineWith('third', profile('default', null, { ...ada, identity: 'other:ada' }));
    await desk.post(profile('moved', null, ada));
    expect(await names()).toEqual(['ada', 'ada-acme', 'ada-codex']);
    expect(await hub.owner.hold('ada')).toMatchObject({ label: 'moved', held: true });
  });

  it("pass a new profile's name on to the account that it signs in to", async () => {
    const desk = await machineWith('desk', profile('fresh', null, { identity: null, email: null, usable: false }));
    await desk.post(profile('fresh', [week(1)]));
    expect(await account('fresh')).toMatchObject({ name: 'fresh', usable: true });
  });

  it('leave the naming to the owner, who cannot give two accounts one name', async () => {
    await machineWith('desk', profile('one', [week(1)]), profile('two', [week(1)]));
    await hub.owner.hire({ account: 'one' });
    expect(await hub.owner.renameAccount('one', ' Büro 1 ')).toMatchObject({ name: 'Büro 1', label: 'one' });
    expect((await hub.owner.hires()).hires).toMatchObject([{ accountChoice: { accountName: 'Büro 1' } }]);
    expect((await hub.owner.hire({ account: 'Büro 1' })).accountChoice).toMatchObject({ account: 'one' });
    await expect(hub.owner.renameAccount('two', 'büro 1')).rejects.toMatchObject(refusal('name_taken'));
    for (const bad of ['', '..', 'a\nb']) {
      await expect(hub.owner.renameAccount('two', bad)).rejects.toMatchObject(refusal('invalid_request'));
    }
  });

  it("correct a machine's clock by sentAt", async () => {
    await machineWith('true', profile('skewed', [week(50)], { ageMs: MINUTE_MS }));
    const fast = await hub.link('fast');
    const postMeasured = (agoMs, percent) =>
      fast.client.report({
        sentAt: hub.clock.in(HOUR_MS),
        accounts: [profile('skewed', [week(percent)], { ageMs: agoMs - HOUR_MS })],
      });
    await postMeasured(10 * MINUTE_MS, 40);
    expect(await used('skewed')).toBe(50);
    await postMeasured(20 * SECOND_MS, 55);
    expect((await account('skewed')).usage).toMatchObject({ ageSeconds: 20, windows: [{ usedPercent: 55 }] });
  });

  it('do not let a reading dated in the future outlast newer ones', async () => {
    const future = profile('early', [week(10)], { ageMs: -HOUR_MS });
    const wrong = await machineWith('wrong', future);
    hub.clock.advance(MINUTE_MS);
    await machineWith('right', profile('early', [week(20)]));
    hub.clock.advance(MINUTE_MS);
    await wrong.post(future);
    expect(await used('early')).toBe(20);
  });

  it('write nothing and tell nobody when nothing changed, even after a restart', async () => {
    const quiet = profile('quiet', [week(10)]);
    const machine = await machineWith('desk', quiet, profile('other', null));
    await hub.restart();
    const { events } = await hub.subscribe();
    const readings = heard(READING_ACCEPTED);
    const before = writes();
    for (let again = 0; again < 3; again++) {
      hub.clock.advance(5 * SECOND_MS);
      await machine.post(quiet, profile('other', null));
    }
    expect(writes()).toBe(before);
    await hub.owner.changeSettings({ retention: { logDays: 7 } });

    await machine.post(profile('quiet', [week(11)]), profile('other', null));
    const { id } = await account('quiet');
    await eventually(() => expect(events('accounts.updated')).toEqual([{ accountIds: [id] }]));
    expect(readings).toMatchObject([{ accountId: id, reading: { windows: [{ usedPercent: 11 }] } }]);
  });

  it('share transactions when they arrive together, and are stored before they are answered', async () => {
    const sockets = [];
    for (let index = 0; index < 8; index++) sockets.push(await (await hub.link(`crowd-${index}`)).connect());
    const before = writes();
    await Promise.all(
      sockets.map(({ ask }, index) => ask('report', { accounts: [profile(`crowd-${index}`, [week(1)])] })),
    );
    expect(await hub.get(Database).account.count({ where: { label: { startsWith: 'crowd-' } } })).toBe(8);
    expect(writes() - before).toBeLessThan(8);
  });

  it('keep the last of several in flight from one machine', async () => {
    const { ask } = await (await hub.link('hasty')).connect();
    const report = (usable) => ask('report', { accounts: [profile('flapping', null, { usable })] });
    await report(true);
    await Promise.all([report(false), report(true)]);
    expect(await account('flapping')).toMatchObject({ usable: true });
  });

  it('leave a signed-out profile with its account and last reading', async () => {
    const machine = await machineWith('desk', profile('leaver', [week(30)]));
    const { id } = await account('leaver');
    const out = {
      identity: null,
      email: null,
      plan: null,
      usable: false,
      reason: 'Signed out. Run: claude auth login',
    };
    hub.clock.advance(MINUTE_MS);
    await machine.post(profile('leaver', null, out), profile('never-in', null, out));

    expect(await account('leaver')).toMatchObject({
      id,
      eligible: false,
      plan: 'max_5x',
      usage: { ageSeconds: 60 },
      reason: 'not usable: Signed out. Run: claude auth login',
    });
    expect(await account('never-in')).toMatchObject({ usable: false, usage: null });

    await machineWith('laptop', profile('leaver', null));
    expect(await account('leaver')).toMatchObject({ usable: true, rank: 1 });
    expect(await account('leaver', { machine: 'desk' })).toMatchObject({ usable: false });
  });

  it("drop a removed machine's profiles, and keep the hold for the account's return", async () => {
    const machine = await machineWith('old', profile('returning', [week(30)]));
    await hub.owner.hold('returning');
    await hub.owner.removeMachine('old');
    expect(await account('returning')).toBeUndefined();
    await eventually(async () =>
      expect(await hub.get(Database).profile.count({ where: { machineId: machine.id } })).toBe(0),
    );

    await machineWith('new', profile('returning', null));
    expect(await account('returning')).toMatchObject({ held: true, machines: ['new'] });
  });

  it('name a bad field and change nothing', async () => {
    const machine = await machineWith('desk', profile('careful', [week(30)]));
    await expect(machine.post(profile('careful', [week(-1)]))).rejects.toMatchObject(
      refusal('invalid_request', { errors: [{ field: 'accounts.0.usage.windows.0.usedPercent' }] }),
    );
    await machine.client.report({});
    expect(await used('careful')).toBe(30);
  });
});

describe('polling', () => {
  async function pollers(label, windows) {
    const reported = profile(label, windows);
    const sockets = [];
    for (const name of ['one', 'two', 'three']) sockets.push(await (await machineWith(name, reported)).connect());
    const claims = () =>
      Promise.all(
        sockets.map(({ ask }) => ask('poll.claim', { harness: 'claude', identity: reported.identity, failures: 0 })),
      );
    const grantsAfter = async (minutes) => {
      hub.clock.advance(minutes * MINUTE_MS);
      return (await claims()).filter(({ granted }) => granted).length;
    };
    const report = () => sockets[0].ask('report', { accounts: [profile(label, windows)] });
    expect(await grantsAfter(0.1)).toBe(1);
    await report();
    return { claims, grantsAfter, report };
  }

  it('gives one machine a turn every five minutes, and the others the reading', async () => {
    const { claims, grantsAfter, report } = await pollers('polled', [week(10)]);
    hub.clock.advance(MINUTE_MS);
    expect((await claims())[0]).toMatchObject({
      granted: false,
      askAgainInMs: 4 * MINUTE_MS,
      usage: { windows: [{}] },
    });
    expect(await grantsAfter(4)).toBe(1);
    await report();
    expect([await grantsAfter(4), await grantsAfter(1)]).toEqual([0, 1]);
  });

  it('backs off while turns bring no reading', async () => {
    const { grantsAfter } = await pollers('failing', [week(10)]);
    const grants = [];
    for (let step = 0; step < 8; step++) grants.push(await grantsAfter(5));
    expect(grants).toEqual([1, 1, 0, 1, 0, 0, 0, 1]);
  });

  it('gives a turn every 15 minutes though running work keeps the reading fresh', async () => {
    const { grantsAfter, report } = await pollers('streaming', [week(10)]);
    const grants = [];
    for (let step = 0; step < 5; step++) {
      grants.push(await grantsAfter(3));
      await report();
    }
    expect(grants).toEqual([0, 0, 0, 0, 1]);
  });

  it('reads again once a reset has passed', async () => {
    const { grantsAfter } = await pollers('resetting', [session(90, 1 / 60)]);
    expect([await grantsAfter(0.5), await grantsAfter(1)]).toEqual([0, 1]);
  });
});

describe('bad input', () => {
  it.each(['0000-01-01T00:00:00Z', '1969-12-31T23:59:59Z', '9999-12-31T23:59:59-23:00'])(
    'refuses a reset at %s, and rounds go on',
    async (resetsAt) => {
      const { post } = await machineWith('desk');
      await expect(post(profile('odd', [{ ...week(50), resetsAt }]))).rejects.toMatchObject({
        problem: { errors: [{ field: 'accounts.0.usage.windows.0.resetsAt' }] },
      });
      expect((await hub.request('POST', '/v1/rounds')).status).toBe(201);
    },
  );

  it.each(['1970-01-01T00:00:00Z', '9998-12-31T23:59:59Z'])('stores a report whose every time is %s', async (time) => {
    const { client } = await machineWith('desk');
    const usage = { observedAt: time, windows: [{ ...week(50), resetsAt: time }] };
    await client.report({ sentAt: time, accounts: [profile(`edge-${time}`, null, { usage })] });
    expect((await hub.request('POST', '/v1/rounds')).status).toBe(201);
  });

  it.each(
    [
      ['GET', '/v1/rounds/now?since=0000-01-01T00:00:00Z', 'since'],
      ['GET', '/v1/machines?cursor=nonsense', 'cursor'],
      ['GET', '/v1/worker-accounts/a%00/history', 'id'],
      ['POST', '/v1/hires', 'role', { role: 'unheard-of' }],
      ['POST', '/v1/webhooks', 'url', { url: 'https://example.test/a\0b' }],
    ].map(([method, path, field, body]) => ({ method, path, field, body })),
  )('$method $path names $field', async ({ method, path, field, body }) => {
    expect(await hub.request(method, path, { body })).toMatchObject({ status: 400, body: { errors: [{ field }] } });
  });
});

it("takes newer readings, and gives turns to poll, after the hub's clock was fast for one", async () => {
  const window = week(5);
  const read = (usedPercent) => profile('set-back', [{ ...window, usedPercent }]);
  const machine = await machineWith('set-back-desk', read(5));
  const { ask } = await machine.connect();
  const claim = () => ask('poll.claim', { harness: 'claude', identity: 'org:set-back', failures: 0 });
  hub.clock.advance(3 * HOUR_MS);
  await claim();
  await machine.post(read(10));
  await hub.owner.history('set-back');
  hub.clock.advance(-3 * HOUR_MS + MINUTE_MS);

  expect(await claim()).toMatchObject({ granted: true });
  expect(await claim()).toMatchObject({ granted: false });
  await machine.post(read(100));
  expect(await used('set-back')).toBe(100);
  const [{ points }] = (await hub.owner.history('set-back')).windows;
  expect(points.map(({ usedPercent }) => usedPercent)).toEqual([5, 100]);
});

it('keeps the newer settings when the news of two changes arrives out of order', async () => {
  const news = heard(SETTINGS_CHANGED);
  for (const logDays of [3, 4]) await hub.owner.changeSettings({ retention: { logDays } });
  hub.get(Peers).events.emit('message', SETTINGS_CHANGED.name, news[0]);
  expect((await hub.owner.settings()).retention.logDays).toBe(4);
});
