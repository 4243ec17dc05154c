import { backlogPlanSchema, backlogSchema, HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

const hub = await startTestHub();
afterAll(() => hub.stop());

const queued = async (backlog) => (await hub.owner.taskCounts({ backlog })).total;
const minutesTo = (instant) => Math.round((Date.parse(instant) - hub.clock.nowMs()) / MINUTE_MS);

it('adds only what is new when it is sent again', async () => {
  const { machine, cwd: name, cwd } = workshop(hub);
  await machine('desk', { accounts: { work: 0 } });
  const send = async (...items) =>
    backlogSchema.parse(await hub.owner.submitBacklog({ name, items: items.map((item) => ({ cwd, ...item })) }));

  const first = await send({ prompt: 'Fix the login' }, { prompt: 'Fix the login' }, { key: 'b', prompt: 'Test it' });
  expect(first.items.map(({ isNew }) => isNew)).toEqual([true, false, true]);
  const second = await send(
    { prompt: 'Fix  the\nlogin ', priority: 'high' },
    { key: 'b', prompt: 'Test it well' },
    { prompt: 'Document it', after: [0] },
  );
  expect(second).toMatchObject({
    added: 1,
    items: [{ taskId: first.items[0].taskId }, { taskId: first.items[2].taskId }, { isNew: true }],
  });
  expect(await hub.owner.task(second.items[2].taskId)).toMatchObject({ backlog: name, after: [first.items[0].taskId] });

  const other = hub.client((await hub.owner.createLead({ name: 'other' })).token);
  const { items } = await other.submitBacklog({ name, items: [{ cwd, prompt: 'Fix the login' }] });
  expect(items).toEqual([{ title: 'Fix the login', isNew: false, taskId: null }]);
  expect(await queued(name)).toBe(3);
});

it('takes one prompt for two folders of a project as two tasks', async () => {
  const { machine, cwd, named } = workshop(hub);
  const project = named('shop');
  await machine('desk', { accounts: { work: 0 }, offer: { projects: [{ name: project, folder: cwd }] } });
  const items = ['web', 'api'].map((subfolder) => ({ project, subfolder, worktree: true, prompt: 'Upgrade React' }));
  expect((await hub.owner.submitBacklog({ name: project, items })).added).toBe(2);
});

it('adds nothing when one item is refused, and names that one', async () => {
  const { machine, cwd: name, cwd } = workshop(hub);
  await machine('desk', { accounts: { work: 0 } });
  const items = [
    { cwd, prompt: 'Fine' },
    { cwd: '/elsewhere', prompt: 'Not allowed' },
  ];
  expect((await refusalOf(hub.owner.submitBacklog({ name, items }))).detail).toMatch(
    /^Nothing was added\. Item 2, “Not allowed”: /,
  );
  expect(await queued(name)).toBe(0);
});

describe('a plan', () => {
  const items = (cwd, count, more = {}) =>
    Array.from({ length: count }, (_, n) => ({ cwd, prompt: `Job ${n}`, estimate: { minutes: 30 }, ...more }));
  const plan = async (request) => backlogPlanSchema.parse(await hub.owner.planBacklog({ name: 'night', ...request }));

  it('says what starts when and on what, behind what is there, and leaves no trace', async () => {
    const { machine, command, cwd, named } = workshop(hub);
    const agent = await machine('desk', { accounts: { work: 0 }, atOnce: 1 });
    await agent.start(await command({ estimate: { minutes: 10 } }));
    const urgent = { cwd, prompt: 'Urgent', estimate: { minutes: 5 }, priority: 'high' };
    const request = { items: [...items(cwd, 4), urgent] };

    const night = await plan(request);
    expect(night.items.map(({ start }) => minutesTo(start.at))).toEqual([15, 45, 75, 105, 10]);
    expect(night).toMatchObject({ fits: true, until: hub.clock.in(12 * HOUR_MS) });
    expect(night.items[0].start).toMatchObject({ machine: named('desk'), account: named('work') });

    const short = await plan({ ...request, until: hub.clock.in(HOUR_MS) });
    expect([short.fits, short.items[3].start, short.items[3].waiting.reason]).toEqual([false, null, 'room']);
    expect([await queued('night'), (await agent.orders()).assignments]).toEqual([0, []]);
  });

  it('follows start times, prerequisites and shared files', async () => {
    const { machine, cwd } = workshop(hub);
    await machine('desk', { accounts: { work: 0 }, atOnce: 8 });
    const [a, b, c, d] = items(cwd, 4);
    const night = await plan({
      items: [
        { ...a, touches: ['a.ts'] },
        { ...b, touches: ['a.ts'] },
        { ...c, after: [1] },
        { ...d, notBefore: hub.clock.in(100 * MINUTE_MS) },
      ],
    });
    expect(night.items.map(({ start }) => minutesTo(start.at))).toEqual([0, 30, 60, 100]);
  });

  it('uses up quota as it goes, and says what will not fit', async () => {
    const { machine, cwd } = workshop(hub);
    await machine('desk', { accounts: { tight: 96 }, atOnce: 2 });
    const night = await plan({ items: items(cwd, 40) });
    const started = night.items.filter(({ start }) => start);
    expect(started.length).toBeGreaterThan(0);
    expect([night.fits, night.items.at(-1)]).toMatchObject([false, { start: null, waiting: { reason: 'quota' } }]);
  });
});
