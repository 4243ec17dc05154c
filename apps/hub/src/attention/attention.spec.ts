import { HOUR_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { accountsOn } from '../accounts/accounts.fixture.js';
import { startTestHub } from '../hub.fixture.js';
import { MachineDirectory } from '../machines/machine-directory.js';

let hub;
let on;
let machines = 0;

const machineWith = (...profiles) => on.machineWith(`vm${++machines}`, ...profiles);
const troubles = async () =>
  (await hub.owner.attention()).attention.map(({ tone, subject, trouble }) => `${tone}: ${subject}: ${trouble}`);
const nextHires = async () =>
  (await hub.owner.usage()).accounts.filter(({ nextHire }) => nextHire).map(({ label }) => label);

beforeAll(async () => {
  hub = await startTestHub();
  on = accountsOn(hub);
});
afterEach(async () => {
  await on.removeMachines();
  await hub.owner.changeSettings({ fleet: null, roles: null });
});
afterAll(() => hub.stop());

it('marks as the next hire the account that a hire gets, whatever is ranked first', async () => {
  await machineWith(...['a', 'b', 'c'].map((label, index) => on.profile(label, [on.week(10 + index)])));
  expect([await nextHires(), await troubles()]).toEqual([['a'], []]);

  await hub.owner.changePolicy('a', { folders: ['/srv/shop'] });
  expect(await nextHires()).toEqual(['b']);

  await hub.owner.changeSettings({ fleet: { default: { account: 'c' } } });
  expect(await nextHires()).toEqual(['c']);
  expect((await hub.owner.hire({})).accountChoice.account).toBe('c');
});

it("names a machine's state, and not a lack of quota", async () => {
  const { id, name } = await machineWith(on.profile('remote', [on.week(41)]));
  await hub.owner.changeMachine(id, { draining: true });
  expect((await on.account('remote')).condition).toMatchObject({ state: 'draining', label: 'Machine draining' });

  hub.clock.advance(HOUR_MS);
  hub.get(MachineDirectory).checkStatuses();
  expect((await on.account('remote')).condition.state).toBe('unheard');
  expect(await troubles()).toEqual([`danger: ${name}: Unheard`, 'danger: Claude: No next hire']);
});

it('tells a used-up account from one whose rest is kept back', async () => {
  await machineWith(on.profile('spent', [on.week(100)]), on.profile('kept', [on.week(60, 10)]));
  await hub.owner.changePolicy('kept', { keepBackPercent: 50 });
  expect((await on.account('spent')).condition.state).toBe('used-up');
  expect((await on.account('kept')).condition.state).toBe('kept-back');
});

it('says so when one harness is blocked and the other is about to run out', async () => {
  const blocked = on.profile('work', [on.week(40)]);
  blocked.usage.blocked = true;
  await machineWith(blocked, on.profile('cx', [on.week(95, 16)], { harness: 'codex', plan: 'plus' }));
  expect(await troubles()).toEqual([
    'danger: Claude: No next hire',
    'warning: Claude work: Blocked by the vendor',
    'warning: Codex cx: Running out',
  ]);
  expect((await hub.owner.previewRound()).attention).toEqual((await hub.owner.attention()).attention);
});

it('tells one story of an old reading, of a burst, and of a full window that has reset', async () => {
  const [old, reset] = [
    on.profile('old', [on.week(90, 60)], { ageMs: 20 * HOUR_MS }),
    on.profile('reset', [on.week(100, -1)], { ageMs: 2 * HOUR_MS }),
  ];
  const burst = (used, hoursAgo) => on.profile('burst', [on.week(used, 30)], { ageMs: hoursAgo * HOUR_MS });
  const { post } = await machineWith(old, reset, burst(50, 2));
  await post(old, reset, burst(62, 1));
  await post(old, reset, burst(75, 0));
  await hub.owner.runRound();

  expect((await troubles()).sort()).toEqual(['warning: Claude burst: Running out', 'warning: Claude old: Running out']);
  const { words } = (await hub.owner.attention()).attention.find(({ subject }) => subject === 'Claude old');
  expect(words).toBe('It was on pace to run out when last read, 20 h ago. It may have less left now.');
  const runningOut = { condition: { state: 'running-out' }, headline: { kind: 'runs-out' } };
  await eventually(async () => expect(await on.account('burst')).toMatchObject(runningOut));
  expect(await on.account('old')).toMatchObject(runningOut);
  expect(await on.account('reset')).toMatchObject({ condition: { state: 'ready' }, nextHire: true });
});

it('names no next hire while the settings name a wrong account', async () => {
  await machineWith(on.profile('main', [on.week(10)]));
  const roles = { reviewer: { harness: 'codex', account: 'main' }, writer: { account: 'main' } };
  await hub.owner.changeSettings({ fleet: { default: { account: 'mian' } }, roles });
  expect(await nextHires()).toEqual([]);
  expect(await troubles()).toEqual([
    'danger: The fleet default: Hires are refused',
    'danger: Claude: No next hire',
    'warning: Role reviewer: Its hires are refused',
  ]);
});

it('refuses a setting in plain words, and announces one that it takes', async () => {
  const { events } = await hub.subscribe();
  await expect(hub.owner.changeSettings({ usage: { runOutWarningHours: 2000 } })).rejects.toMatchObject({
    problem: { errors: [{ field: 'usage.runOutWarningHours', message: 'must be at most 1000' }] },
  });
  await hub.owner.changeSettings({ roles: { constructor: { model: 'opus' } } });
  expect(Object.entries((await hub.owner.settings()).roles)).toEqual([['constructor', { model: 'opus' }]]);
  await eventually(() => expect(events('settings.updated')).toHaveLength(1));
});
