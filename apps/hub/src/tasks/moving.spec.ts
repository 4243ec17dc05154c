import { jest } from '@jest/globals';
import { HOUR_MS, MINUTE_MS, placementSchema } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { TaskChange } from '../lifecycle/task-change.js';
import { refusalOf, workshop } from './scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);
const accountOf = async (task) => (await read(task)).accountChoice?.account;
const seatsOn = async (label) => (await hub.owner.workerAccounts()).accounts.find((each) => each.label === label).seats;

describe('placement', () => {
  it('stores the decision that a dry run gives, and a dry run books nothing', async () => {
    const { machine, prompt, cwd, named } = workshop(hub);
    const agent = await machine('laptop', { accounts: { roomy: 10, tight: 70, spent: 100 } });
    const dryRun = placementSchema.parse(await hub.owner.dryRun({ cwd, prompt: 'Fix the login' }));
    expect(dryRun.candidates.map(({ account, verdict }) => [account, verdict])).toEqual([
      [named('roomy'), 'chosen'],
      [named('tight'), 'possible'],
      [named('spent'), 'ruled-out'],
    ]);
    expect([await seatsOn(named('roomy')), (await agent.orders()).assignments]).toEqual([0, []]);

    const task = await prompt();
    expect(await hub.owner.placement(task.id)).toEqual(dryRun);
    expect(await seatsOn(named('roomy'))).toBe(1);
    await agent.end(task);
    expect(await seatsOn(named('roomy'))).toBe(0);
  });

  it("takes a lesser account where there is room, and a project's own folder there", async () => {
    const { machine, named } = workshop(hub);
    const at = (folder) => ({ projects: [{ name: 'shop', folder }] });
    await machine('small', { accounts: { best: 0 }, atOnce: 1, offer: at('/home/me/shop') });
    await machine('big', { accounts: { lesser: 50 }, offer: at('/srv/shop') });
    const part = { project: 'shop', prompt: 'Fix the login' };
    const { tasks } = await hub.owner.submitBatch({ parts: [part, part] });
    expect(tasks.map(({ cwd, accountChoice }) => [cwd, accountChoice.account])).toEqual([
      ['/home/me/shop', named('best')],
      ['/srv/shop', named('lesser')],
    ]);
  });

  it('waits for a machine that is away, and goes to it as it connects', async () => {
    const { machine, command, cwd } = workshop(hub);
    const agent = await machine('laptop');
    await agent.disconnect();
    const first = await command({ title: 'First' });
    const second = await command({ after: [first.id] });
    expect(first.waiting).toMatchObject({
      reason: 'machine',
      words: `Waiting for a machine: ${agent.name} is not connected`,
    });
    expect(second.waiting).toMatchObject({ reason: 'after', on: [first.id] });
    expect((await hub.owner.dryRun({ cwd, command: ['true'], after: [first.id] })).waiting).toEqual(second.waiting);
    expect((await refusalOf(hub.owner.startNow(first.id))).code).toBe('cannot_start_now');
    await agent.connect();
    await eventually(async () =>
      expect(await read(second)).toMatchObject({ machine: agent.name, waiting: { on: [first.id] } }),
    );
  });

  it('leaves a long line alone while it must stay, and sends each batch with its chain once it can go', async () => {
    const { machine, cwd, command, review } = workshop(hub);
    const agent = await machine('laptop');
    await agent.disconnect();
    const part = { cwd, command: ['true'] };
    let last = await command();
    for (let batch = 0; batch < 10; batch++) {
      const parts = [part, part, part, { ...part, after: [last.id] }, { ...part, after: [3] }, { ...part, after: [4] }];
      last = (await hub.owner.submitBatch({ parts })).tasks[5];
    }
    const apply = jest.spyOn(TaskChange.prototype, 'apply');
    await review();
    expect(apply.mock.calls.map(([task]) => task.id)).not.toContain(last.id);
    apply.mockRestore();

    await agent.connect();
    await review();
    await eventually(async () => expect((await hub.owner.tasks({ machine: agent.name })).tasks).toHaveLength(61));
  });

  it('tries another machine when one turns a task down, and fails when all have', async () => {
    const { machine, command } = workshop(hub);
    const [one, two] = [await machine('one'), await machine('two')];
    const task = await command();
    await one.end(task, 'refused', { reason: 'The folder is not here' });
    await two.end(task, 'refused', { reason: 'Nor here' });
    expect(await read(task)).toMatchObject({ status: 'failed', reason: 'Nor here' });
  });

  it('refuses a held account, even when it is named', async () => {
    const { machine, prompt, named } = workshop(hub);
    await machine('laptop', { accounts: { work: 10 } });
    await hub.owner.hold(named('work'));
    expect(await refusalOf(prompt({ account: named('work') }))).toMatchObject({
      code: 'account_held',
      detail: expect.stringContaining('leeway release'),
    });
  });
});

describe('work that has not started', () => {
  it('leaves a draining machine only once that machine has given it back', async () => {
    const { machine, command, review } = workshop(hub);
    const old = await machine('old');
    const [running, raced, queued] = [await command(), await command(), await command()];
    await old.start(running);
    const fresh = await machine('fresh');
    await hub.owner.changeMachine(old.id, { draining: true });
    await review();
    expect((await old.orders()).withdraw.sort()).toEqual(
      [raced, queued].map((task) => old.assigned(task).attemptId).sort(),
    );
    expect((await fresh.orders()).assignments).toEqual([]);

    await old.start(raced);
    await old.end(queued, 'withdrawn');
    await old.end(queued, 'withdrawn');
    expect((await fresh.orders()).assignments).toMatchObject([{ taskId: queued.id }]);
    expect(await read(queued)).toMatchObject({ machine: fresh.name, attempts: [] });
    expect(await read(raced)).toMatchObject({ machine: old.name, status: 'running' });
  });

  it('leaves as a whole chain, unless the chain has begun', async () => {
    const { machine, cwd, review } = workshop(hub);
    const old = await machine('old');
    const parts = [
      { cwd, command: ['make'] },
      { cwd, command: ['true'], after: [0] },
    ];
    const [begun, idle] = [await hub.owner.submitBatch({ parts }), await hub.owner.submitBatch({ parts })];
    await old.start(begun.tasks[0]);
    const fresh = await machine('fresh');
    await hub.owner.changeMachine(old.id, { draining: true });
    await review();
    expect((await old.orders()).withdraw).toHaveLength(2);
    for (const task of idle.tasks) await old.end(task, 'withdrawn');
    await review();
    expect((await fresh.orders()).assignments.map(({ taskId }) => taskId)).toEqual(idle.tasks.map(({ id }) => id));
  });

  it('moves to a machine with room, no more than fits there', async () => {
    const { machine, cwd, review } = workshop(hub);
    const busy = await machine('busy', { atOnce: 1 });
    const { tasks } = await hub.owner.submitBatch({ parts: Array(4).fill({ cwd, command: ['true'] }) });
    await busy.start(tasks[0]);
    for (const task of tasks.slice(1)) await busy.queue(task);
    const idle = await machine('idle', { atOnce: 2 });
    hub.clock.advance(6000);
    await review();
    await review();
    expect((await busy.orders()).withdraw).toHaveLength(2);
    for (const task of tasks.slice(1, 3)) await busy.end(task, 'withdrawn');
    expect((await idle.orders()).assignments).toHaveLength(2);
  });

  it('leaves an account that the owner holds', async () => {
    const { machine, prompt, named, review } = workshop(hub);
    const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
    const task = await prompt();
    await agent.queue(task);
    await hub.owner.hold(named('first'));
    await review();
    expect((await agent.orders()).withdraw).toHaveLength(1);
    await agent.end(task, 'withdrawn');
    expect(await accountOf(task)).toBe(named('second'));
  });
});

describe('a machine that goes away', () => {
  it('keeps its work, unless that is safe to repeat', async () => {
    const { machine, command, review } = workshop(hub);
    const gone = await machine('gone');
    const [running, queued, repeatable] = [await command(), await command(), await command({ repeatable: true })];
    await gone.start(running);
    await gone.queue(queued);
    await gone.start(repeatable);
    const other = await machine('other');
    await gone.disconnect();
    hub.clock.advance(MINUTE_MS);
    await review();
    expect((await other.orders()).assignments).toEqual([]);
    hub.clock.advance(HOUR_MS);
    await review();
    expect((await other.orders()).assignments).toMatchObject([{ taskId: repeatable.id }]);
    expect((await read(running)).status).toBe('running');
    expect((await read(queued)).waiting.words).toBe(`Waiting to hear from ${gone.name}, which has it`);

    await gone.connect();
    expect((await gone.orders()).stop).toEqual([gone.assigned(repeatable).attemptId]);
    await review();
    expect((await read(queued)).waiting.reason).toBe('room');
    await gone.end(repeatable, 'stopped');
    await gone.end(running);
    await other.end(repeatable);
    expect(await read(repeatable)).toMatchObject({
      status: 'done',
      attempts: [{ machine: gone.name }, { outcome: 'done' }],
    });
    expect((await read(running)).status).toBe('done');
  });

  it('loses its work when it is removed while unheard', async () => {
    const { machine, command } = workshop(hub);
    const agent = await machine('sold');
    const task = await command();
    await agent.start(task);
    await hub.owner.changeMachine(agent.id, { draining: true });
    const named = await command({ machine: agent.name });
    const first = await command();
    await command({ machine: agent.name, after: [first.id] });
    await agent.disconnect();
    await hub.owner.removeMachine(agent.id);
    expect((await hub.owner.task(first.id, { waitSeconds: 60 })).status).toBe('failed');
    expect((await hub.owner.task(named.id, { waitSeconds: 60 })).reason).toBe(
      `It can run only on ${agent.name}, which was removed`,
    );
    expect(await hub.owner.task(task.id, { waitSeconds: 60 })).toMatchObject({
      status: 'lost',
      reason: expect.stringContaining('removed'),
    });
  });

  it('is told to stop its work before it is removed', async () => {
    const { machine, command } = workshop(hub);
    const agent = await machine('given away');
    const [running, queued] = [await command(), await command()];
    await agent.start(running);
    await agent.queue(queued);
    const removing = hub.owner.removeMachine(agent.id);
    await eventually(async () => expect((await agent.orders()).stop).toHaveLength(2));
    await agent.end(queued, 'stopped');
    // Its socket may be dropped before this is acknowledged.
    void agent.end(running, 'stopped').catch(() => undefined);
    await removing;
    for (const task of [running, queued]) {
      expect(await read(task)).toMatchObject({ status: 'stopped', reason: `${agent.name} was removed` });
    }
  });
});

describe('hand-on', () => {
  const usedUp = (more = {}) => ({
    reason: 'The plan is used up',
    limit: { resetsAt: hub.clock.in(HOUR_MS) },
    ...more,
  });

  it('benches the account on every machine, continues on the next, and tells the lead', async () => {
    const { machine, prompt, named, review } = workshop(hub);
    const here = await machine('here', { accounts: { first: 10, second: 40 }, atOnce: 1 });
    const there = await machine('there', { accounts: { first: 10, second: 40 } });
    const lead = await here.lead({ sessionId: 'night' });
    const [task, elsewhere] = [await prompt({}, lead.client), await prompt()];
    await there.queue(elsewhere);
    await here.end(task, 'limit', usedUp({ sessionId: 'session-1', result: 'Halfway through' }));

    expect((await here.orders()).assignments).toMatchObject([
      {
        work: { accountLabel: named('second') },
        handOn: { profileLabel: named('first'), sessionId: 'session-1', progress: 'Halfway through' },
      },
    ]);
    await review();
    expect((await there.orders()).withdraw).toHaveLength(1);
    await there.end(elsewhere, 'withdrawn');
    await here.end(task, 'done', { result: 'Fixed' });
    expect(await read(task)).toMatchObject({ result: 'Fixed', attempts: [{ outcome: 'limit' }, { outcome: 'done' }] });
    const { wakes } = await lead.client.wakes(lead.id);
    expect(wakes.find(({ kind }) => kind === 'handed-on').text).toContain(`It goes on with "${named('second')}"`);
  });

  it('starts afresh, once, when the transcript that it continued is refused', async () => {
    const { machine, prompt } = workshop(hub);
    const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
    const task = await prompt();
    await agent.end(task, 'limit', usedUp({ sessionId: 'session-1', result: 'Halfway through' }));
    await agent.end(task, 'failed', { resumed: true, sessionId: 'session-1', result: 'API error' });
    expect((await agent.orders()).assignments).toMatchObject([
      { handOn: { sessionId: null, progress: 'Halfway through' } },
    ]);
    await agent.end(task, 'failed');
    expect((await read(task)).status).toBe('failed');
  });

  it('only waits, until the reset, when the task named its account', async () => {
    const { machine, prompt, named, review } = workshop(hub);
    const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
    const task = await prompt({ account: named('first') });
    await agent.end(task, 'limit', usedUp());
    expect(await read(task)).toMatchObject({
      status: 'queued',
      waiting: {
        reason: 'quota',
        retryAt: hub.clock.in(HOUR_MS),
        words: expect.stringContaining(`Starts when ${named('first')}`),
      },
    });
    hub.clock.advance(HOUR_MS + MINUTE_MS);
    await review();
    expect(await accountOf(task)).toBe(named('first'));
  });

  it("benches only the model, when that is what's used up", async () => {
    const { machine, prompt, named } = workshop(hub);
    const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
    const task = await prompt({ model: 'opus' });
    await agent.end(task, 'limit', { limit: { model: 'opus', resetsAt: hub.clock.in(HOUR_MS) } });
    expect(await accountOf(task)).toBe(named('second'));
    expect(await accountOf(await prompt({ model: 'sonnet' }))).toBe(named('first'));
  });

  it('passes over a profile that was found signed out', async () => {
    const { machine, prompt, named } = workshop(hub);
    const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
    const task = await prompt();
    await agent.end(task, 'signed-out');
    expect(await accountOf(task)).toBe(named('second'));
  });

  it('gives up at the bound, with every attempt in view', async () => {
    const { machine, prompt } = workshop(hub);
    const agent = await machine('laptop', { accounts: { work: 10 } });
    const task = await prompt();
    for (let attempt = 0; attempt < 4; attempt++) await agent.end(task, 'slowed', { reason: 'Overloaded' });
    const ended = await read(task);
    expect(ended).toMatchObject({ status: 'failed', reason: 'Gave up after 4 attempts. Overloaded' });
    expect(ended.attempts.map(({ number }) => number)).toEqual([1, 2, 3, 4]);
  });
});
