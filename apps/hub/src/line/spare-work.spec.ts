import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);

/** One machine with one account, whose week resets this many hours from now. */
async function scene(hoursLeft, { plan = 'max_5x', ...options } = {}) {
  const shop = workshop(hub);
  const agent = await shop.machine('desk', options);
  const account = shop.named('research');
  const resetsAt = hub.clock.in(hoursLeft * HOUR_MS);
  async function report(usedPercent, others = []) {
    hub.clock.advance(1000);
    const windows = [{ id: 'week', usedPercent, windowMinutes: 10080, resetsAt }, ...others];
    const usage = { observedAt: hub.clock.in(0), windows };
    const accounts = [{ harness: 'claude', label: account, identity: account, plan, usage }];
    await agent.ask('report', { sentAt: hub.clock.in(0), accounts });
    await shop.review();
  }
  await report(30);
  return { ...shop, agent, account, report, spare: (more) => shop.prompt({ priority: 'spare', ...more }) };
}

it('says when it will start, as the week ahead does, and starts then on a fresh reading', async () => {
  const { spare, account, report, review } = await scene(84, { atOnce: 6 });
  const task = await spare({ account });
  expect(task.waiting).toMatchObject({
    reason: 'spare',
    words: expect.stringMatching(/^Starts about \w{3} \d\d:00 UTC, when research-\d+ would lose 40% of its week$/),
  });
  const ahead = await hub.owner.weekAhead();
  expect(ahead.spareWaiting).toBe(1);
  expect(ahead.accounts.find(({ name }) => name === account).spare.startsAt).toBe(task.waiting.expectedAt);
  expect(await refusalOf(hub.owner.startNow(task.id))).toMatchObject({ code: 'cannot_start_now' });

  hub.clock.advance(Date.parse(task.waiting.expectedAt) - hub.clock.nowMs());
  await review();
  expect((await read(task)).waiting.words).toContain('needs a fresh reading');
  await report(45);
  expect((await read(task)).accountChoice.reason).toContain('as spare work');
});

it('runs at once when its priority is raised', async () => {
  const { spare, review } = await scene(84);
  const task = await spare();
  await hub.owner.changeTask(task.id, { priority: 'normal' });
  await review();
  expect((await read(task)).machine).not.toBeNull();
});

it('leaves a place for other work, even as a batch', async () => {
  const { cwd, prompt } = await scene(10, { atOnce: 3 });
  const parts = [1, 2, 3, 4].map((part) => ({ cwd, prompt: `Tidy part ${part}`, priority: 'spare' }));
  const batch = await hub.owner.submitBatch({ parts });
  expect(batch.tasks.map(({ machine }) => machine !== null)).toEqual([true, true, false, false]);
  expect((await prompt()).machine).not.toBeNull();
});

it('keeps off an account that other work waits for', async () => {
  const { spare, prompt, report, review } = await scene(10);
  await report(30, [
    { id: 'opus', model: 'opus', usedPercent: 100, windowMinutes: 300, resetsAt: hub.clock.in(HOUR_MS) },
  ]);
  const urgent = await prompt({ model: 'opus' });
  const task = await spare();
  expect([urgent.waiting.reason, task.waiting.words]).toEqual(['quota', expect.stringContaining('other work first')]);
  await hub.owner.stopTask(urgent.id);
  await review();
  expect((await read(task)).machine).not.toBeNull();
});

it('respects a fence', async () => {
  const { spare, account } = await scene(10);
  await hub.owner.changePolicy(account, { folders: ['/elsewhere'] });
  expect((await spare()).waiting.words).toContain('fenced');
});

it('stays in the line until what it comes after is done', async () => {
  const { spare, command, agent, review } = await scene(10);
  const first = await command();
  const task = await spare({ after: [first.id] });
  expect(task).toMatchObject({ machine: null, waiting: { reason: 'after' } });
  await agent.end(first);
  await review();
  expect((await read(task)).machine).not.toBeNull();
});

it('is taken back from a machine that has not started it in time', async () => {
  const { spare, agent, review } = await scene(10);
  const task = await spare();
  await agent.queue(task);
  hub.clock.advance(16 * MINUTE_MS);
  await review();
  expect((await agent.orders()).withdraw).toEqual([agent.assigned(task).attemptId]);
});

describe("a backlog's plan", () => {
  const backlogOf = ({ cwd }, length) => ({
    name: cwd,
    items: Array.from({ length }, (_, n) => ({
      cwd,
      prompt: `Tidy ${n}`,
      priority: 'spare',
      estimate: { minutes: 30 },
    })),
  });
  const startsOf = async (backlog) =>
    (await hub.owner.planBacklog(backlog)).items.map(({ start }) => Date.parse(start?.at));

  it('agrees with the hour that the waiting task tells', async () => {
    const shop = await scene(84, { atOnce: 6 });
    const [startMs] = await startsOf(backlogOf(shop, 1));
    const { waiting } = await shop.spare({ estimate: { minutes: 30 } });
    expect(Math.abs(startMs - Date.parse(waiting.expectedAt))).toBeLessThanOrEqual(HOUR_MS);
  });

  it('starts at once only what a submission would, and goes on past the reset', async () => {
    const shop = await scene(10, { plan: 'pro' });
    await shop.report(30, [{ id: 'session', usedPercent: 0, windowMinutes: 300, resetsAt: hub.clock.in(5 * HOUR_MS) }]);
    const backlog = backlogOf(shop, 3);
    const starts = await startsOf(backlog);
    await hub.owner.submitBacklog(backlog);
    const placed = (await hub.owner.tasks({ backlog: backlog.name })).tasks.filter(({ machine }) => machine);
    expect(starts.filter((atMs) => atMs === hub.clock.nowMs())).toHaveLength(placed.length);
    expect(starts.at(-1)).toBeGreaterThan(hub.clock.nowMs() + 10 * HOUR_MS);
  });
});
