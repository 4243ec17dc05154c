import { type Assignment, type Estimate, MINUTE_MS } from '@leeway/protocol';
import { cost } from '@leeway/scheduler';
import { scripted } from '@leeway/simulation';
import { eventually } from '../../../../test/support/eventually.js';
import { prompt, shell, TestAgent } from '../agent.fixture.js';
import { HeldEndpoint } from '../runners/endpoint.fixture.js';

let agent: TestAgent;
let endpoint: HeldEndpoint;
beforeEach(async () => {
  agent = new TestAgent();
  endpoint = await new HeldEndpoint().start();
  const remote = { url: endpoint.url, model: 'small', local: false };
  agent.configure({ endpoints: { x: remote, y: remote } });
});
afterEach(async () => {
  await agent.close();
  endpoint.stop();
});

const estimate = (weight: Estimate['weight'], uses: Estimate['uses'], touches: string[] = []) => ({
  estimate: { weight, uses, minutes: weight === 'heavy' ? 10 : 4, touches, by: 'rules' as const },
});
const lookup = (name: string, more: Partial<Assignment> = {}, provider = 'x') =>
  agent.assignment(name, {
    work: { kind: 'endpoint', endpoint: provider, model: null, prompt: name },
    ...estimate('light', ['network']),
    ...more,
  });
const names = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
const lead = (id: string) => ({ lead: { id, private: false } });
const after = (name: string) => ({ after: [{ taskId: `task-${name}`, title: name }] });
const allRun = (list: string[]) => Promise.all(list.map((name) => agent.reaches(name, 'running')));
const start = (sample: Partial<TestAgent['sample']> = {}) => (Object.assign(agent.sample, sample), agent.start());

describe('room', () => {
  it('starts all of a batch of five on a roomy machine', async () => {
    agent.signIn('work');
    await start();
    const work = prompt('work', scripted('Fix it', { gate: 'never' }));
    agent.hub.offer(...names('p', 5).map((name) => agent.assignment(name, { batchId: 'one', work })));
    await allRun(names('p', 5));
    expect(agent.hub.updates.filter(({ state }) => state === 'queued')).toEqual([]);
  });

  it('runs four of eight lookups on two processors; Start now makes it six, never seven', async () => {
    await start({ processors: 2 });
    agent.hub.offer(...names('l', 8).map((name) => lookup(name)));
    await allRun(names('l', 4));
    await agent.waits('l8', { reason: 'room', canStartNow: true });
    const capacity = { atOnce: 4, working: 4, waiting: 4, words: '4 at once on this computer right now' };
    await agent.advanceUntil(() => expect(agent.hub.capacities.at(-1)).toEqual(capacity));

    expect([await agent.hub.startNow('l8'), await agent.hub.startNow('l7')]).toEqual([null, null]);
    expect(await agent.hub.startNow('l6')).toMatch(/never runs more than 6/);
    await allRun(['l7', 'l8']);
    await agent.waits('l6', { canStartNow: false });
  });

  it("gives the next place to another lead's one task", async () => {
    await start({ processors: 2 });
    agent.hub.offer(...names('a', 6).map((name) => lookup(name, lead('A'))));
    await eventually(() => expect(endpoint.requests.size).toBe(4));
    agent.hub.offer(lookup('b', lead('B')));
    await agent.waits('b', { reason: 'room' });
    endpoint.answer('a1', 'Done');
    await allRun(['b']);
    expect(agent.hub.state('a5')?.state).toBe('queued');
  });

  it('holds a heavy task for memory until a quarter more than its cost is free', async () => {
    const heavy = estimate('heavy', ['memory']);
    await start({ availableMiB: 2560 });
    agent.offer('first', heavy);
    await allRun(['first']);
    await agent.clock.advance(5 * MINUTE_MS);
    agent.offer('second', heavy);
    const expectedAt = new Date(agent.clock.now() + 5 * MINUTE_MS).toISOString();
    await agent.waits('second', { reason: 'memory', canStartNow: false, expectedAt });
    expect(await agent.hub.startNow('second')).toMatch(/Waiting for memory/);

    const needMiB = cost(heavy.estimate, null).memoryMiB;
    agent.sample.availableMiB = 2048 + 1.1 * needMiB;
    await agent.clock.advance(10_000);
    expect(await agent.hub.startNow('second')).toMatch(/Waiting for memory/);
    agent.sample.availableMiB = 2048 + 1.3 * needMiB;
    await agent.clock.advance(5000);
    await allRun(['second']);
  });

  it('lets one task through however big, and no second', async () => {
    await start({ processors: 2 });
    agent.hub.offer(...names('h', 2).map((name) => agent.assignment(name, estimate('heavy', ['cpu']))));
    await allRun(['h1']);
    await agent.waits('h2', { canStartNow: true });
  });

  it('counts what just started before the sample shows it', async () => {
    await start({ availableMiB: 2048 + 2.5 * 1024 });
    agent.hub.offer(...names('t', 9).map((name) => agent.assignment(name, estimate('heavy', ['disk']))));
    await agent.waits('t9', {});
    await agent.clock.advance(30_000);
    await eventually(() => expect(agent.started().sort()).toEqual(['t1', 't2']));
    expect(agent.hub.capacities.at(-1)).toMatchObject({ working: 2, waiting: 7 });
  });

  it('shows its capacity as soon as it has started, with no time passing', async () => {
    await agent.start();
    await eventually(() => expect(agent.hub.capacities.at(-1)).toEqual({ atOnce: 12, working: 0, waiting: 0 }));
  });

  it('keeps room for a task that has waited 90 seconds, counting its wait at the hub', async () => {
    await start({ processors: 4 });
    agent.offer('first', estimate('heavy', ['cpu']));
    await allRun(['first']);
    agent.offer('big', { ...estimate('heavy', ['cpu']), waitedMs: 91_000 });
    agent.offer('small', estimate('heavy', ['disk', 'model']));
    await agent.waits('small', {});
    agent.finish('first');
    await allRun(['big']);
  });

  it('holds everything while the machine is busy, stops nothing, and writes each reason once', async () => {
    await start();
    agent.offer('first');
    await allRun(['first']);
    agent.sample.load = 2;
    await agent.clock.advance(5000);
    agent.offer('second');
    await agent.waits('second', { reason: 'cpu' });
    await agent.clock.advance(30_000);
    expect(await agent.run('witness', { cwd: '/' })).toMatchObject({ kind: 'refused' });
    expect(agent.hub.updates.map(({ attemptId }) => attemptId)).toEqual(['first', 'second', 'witness']);
  });
});

describe('order', () => {
  it('keeps two tasks off one file', async () => {
    await start();
    agent.offer('one', estimate('light', [], ['src/auth.ts']));
    agent.offer('two', estimate('light', [], ['auth.ts']));
    await agent.waits('two', { reason: 'conflict', on: ['task-one'] });
    agent.finish('one');
    await allRun(['two']);
  });

  it('runs a chain with no hub, and tells it afterwards', async () => {
    await start();
    agent.offer('one');
    agent.offer('two', { ...after('one'), work: shell('echo two | tee -a started') });
    await agent.waits('two', { reason: 'after', words: 'Starts after “one”' });
    await agent.hub.stop();
    agent.finish('one');
    await eventually(() => expect(agent.started()).toEqual(['one', 'two']));
    await agent.hub.start();
    await agent.reaches('two', 'ended', { outcome: { kind: 'done' } });
    expect(agent.hub.log('two')).toBe('two\n');
  });

  it('does not wait for a prerequisite that succeeded while the orders were on their way', async () => {
    await start();
    agent.offer('one');
    await allRun(['one']);
    agent.hub.beforeOrdersArrive = async () => {
      agent.finish('one');
      await agent.reaches('one', 'ended');
      await agent.hub.startNow('a round trip, so that the end is acknowledged');
    };
    agent.offer('two', after('one'));
    await allRun(['two']);
  });

  it('never starts what comes after a failure', async () => {
    await start();
    agent.offer('two', after('one'));
    await agent.run('one', { work: shell('exit 1') });
    agent.hub.want('stop', 'two');
    await agent.reaches('two', 'ended', { startedAt: null });
  });

  it('lends the place of a task that waits for its children', async () => {
    agent.configure({ limits: { ceiling: 1 } });
    await start();
    agent.offer('parent');
    await allRun(['parent']);
    agent.offer('child', { parentTaskId: 'task-parent' });
    await agent.waits('child', { reason: 'room' });
    agent.hub.wants.parents = ['task-parent'];
    agent.hub.hint();
    await allRun(['child']);
  });

  it("starts on the rules' estimate, then keeps the planner's through a restart", async () => {
    const part = { weight: 'heavy', uses: ['cpu'], minutes: 10, touches: [] };
    const parts = [0, 1].map((index) => ({ ...part, index, after: index ? [0] : [] }));
    agent.vendor.settings = { runSeconds: 0, answer: JSON.stringify({ parts }) };
    agent.signIn('work');
    agent.configure({ limits: { ceiling: 1 } });
    agent.hub.plannerEnabled = true;
    await start();
    await eventually(() => expect(agent.hub.reports.some(({ accounts }) => accounts?.[0]?.usage)).toBe(true));
    const work = prompt('work', scripted('Fix it', { gate: 'go', end: 'fail' }));
    agent.hub.offer(...names('p', 2).map((name) => agent.assignment(name, { batchId: 'one', work })));
    const planned = { estimate: { weight: 'heavy', by: 'planner' }, waiting: { reason: 'after' } };
    await agent.reaches('p2', 'queued', planned);
    expect(agent.hub.updates[0]).toMatchObject({ attemptId: 'p1', state: 'running', estimate: { by: 'rules' } });

    await agent.stop();
    agent.hub.updates.length = 0;
    await agent.start();
    await agent.reaches('p2', 'queued', planned);
    agent.vendor.openGate('go');
    await agent.reaches('p2', 'ended', { startedAt: expect.any(String) });
    expect(agent.vendor.calls('question').filter(({ text }) => text.includes('<parts>'))).toHaveLength(1);
  });
});

describe('a provider that asks to slow down', () => {
  it('holds only its own tasks, until the moment it named', async () => {
    await start();
    agent.hub.offer(lookup('first'));
    await eventually(() => endpoint.slowDown('first', 22));
    await agent.reaches('first', 'ended', { outcome: { kind: 'slowed' } });
    agent.hub.offer(lookup('onX'), lookup('onY', {}, 'y'));
    await allRun(['onY']);
    const retryAt = new Date(agent.clock.now() + 22_000).toISOString();
    await agent.waits('onX', { reason: 'provider', retryAt, canStartNow: false });
    await agent.clock.advance(22_000);
    await agent.reaches('onX', 'running', { startedAt: retryAt });
  });

  it("is heard in a harness's retries, while it still runs", async () => {
    agent.signIn('work');
    await start();
    agent.offer('first', { work: prompt('work', scripted('Fix it', { retries: 1, gate: 'never' })) });
    await eventually(() => expect(agent.hub.log('first')).toContain('Making the change'));
    agent.offer('second', { work: prompt('work', 'Next') });
    await agent.waits('second', { reason: 'provider', words: 'Claude asked Leeway to slow down' });
  });
});

describe("the hub's orders", () => {
  it('take back only what has not started, and are answered even for what never arrived', async () => {
    await start();
    agent.offer('one');
    agent.offer('two', after('one'));
    await agent.waits('two', {});
    agent.hub.want('withdraw', 'one', 'two', '../unknown');
    agent.hub.want('stop', 'other');
    for (const name of ['two', '../unknown']) await agent.reaches(name, 'ended', { outcome: { kind: 'withdrawn' } });
    await agent.reaches('other', 'ended', { outcome: { kind: 'stopped' } });
    agent.finish('one');
    await agent.reaches('one', 'ended', { outcome: { kind: 'done' } });
  });

  it('are found even if the hint is lost', async () => {
    await start();
    await agent.run('first', { work: shell('true') });
    agent.hub.offered.set('one', agent.assignment('one'));
    await agent.clock.advance(65_000);
    await allRun(['one']);
  });
});
