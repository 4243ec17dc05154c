import { HOUR_MS, retrySchema } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from './scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);
const retry = async ({ id }) => retrySchema.parse(await hub.owner.retryTask(id));
const reply = ({ id }, prompt = 'Also add a test') => hub.owner.replyToTask(id, { prompt });

async function oneMachine(options = {}) {
  const shop = workshop(hub);
  return { ...shop, agent: await shop.machine('laptop', { accounts: { first: 10, second: 40 }, ...options }) };
}

describe('a retry', () => {
  it('asks exactly what the task asked, and leaves its record alone', async () => {
    const { agent, cwd } = await oneMachine();
    const request = {
      ...{ cwd, prompt: 'Fix the login', title: 'Login', machine: agent.name, model: 'opus', permission: 'read-only' },
      ...{ touches: ['a.ts'], estimate: { minutes: 7 }, timeoutSeconds: 60, repeatable: true, priority: 'high' },
    };
    const task = await hub.owner.submitTask(request);
    expect((await refusalOf(retry(task))).code).toBe('task_unfinished');
    await agent.end(task, 'failed', { reason: 'No luck' });

    const again = await retry(task);
    expect(await read(again)).toMatchObject({ continues: { taskId: task.id, kind: 'retry' }, priority: 'high' });
    expect((await read(again)).request).toEqual(request);
    expect(await read(task)).toMatchObject({ reason: 'No luck', continuedBy: [{ taskId: again.id, kind: 'retry' }] });
    expect((await agent.orders()).assignments).toMatchObject([{ handOn: null, work: { permission: 'read-only' } }]);
    expect((await refusalOf(retry(task))).detail).toContain(again.id);
    expect((await hub.owner.tasks({ machine: agent.name, status: 'unsuccessful', continued: false })).tasks).toEqual(
      [],
    );
  });

  it('keeps a priority that was changed, and does not wait for a start time that was lifted', async () => {
    const { agent, command } = await oneMachine();
    const task = await command({ priority: 'spare', notBefore: hub.clock.in(HOUR_MS) });
    await hub.owner.changeTask(task.id, { priority: 'high' });
    const started = hub.owner.startNow(task.id);
    await eventually(async () => expect((await read(task)).machine).toBe(agent.name));
    await agent.start(task);
    await started;
    await agent.end(task, 'failed');
    expect(await retry(task)).toMatchObject({ priority: 'high', notBefore: null, machine: agent.name });
  });

  it('brings back what was skipped, once nothing else that it needs has failed', async () => {
    const { agent, command } = await oneMachine();
    const [build, lint] = [await command({ title: 'Build' }), await command({ title: 'Lint' })];
    const test = await command({ title: 'Test', after: [build.id] });
    await command({ title: 'Ship', after: [test.id, lint.id] });
    for (const task of [build, lint]) await agent.end(task, 'failed');
    expect((await refusalOf(retry(test))).detail).toContain(`leeway retry ${build.id}`);

    const built = await retry(build);
    expect(built.broughtBack).toMatchObject([{ title: 'Test', status: 'queued', after: [built.id] }]);
    const linted = await retry(lint);
    expect(linted.broughtBack).toMatchObject([{ title: 'Ship', machine: agent.name }]);
    expect(linted.broughtBack[0].after.sort()).toEqual([built.broughtBack[0].id, linted.id].sort());

    await agent.end(built, 'failed');
    expect((await retry(build)).broughtBack.map(({ title }) => title)).toEqual(['Test', 'Ship']);
  });

  it('stays its lead’s, with no wider permission, and is no other lead’s to ask for', async () => {
    const { agent, prompt } = await oneMachine();
    const lead = await agent.lead({ sessionId: 'narrow', permission: 'read-only' });
    const task = await prompt({ permission: 'full' }, lead.client);
    await agent.end(task, 'failed');
    const other = await agent.lead({ sessionId: 'other' });
    expect((await refusalOf(other.client.retryTask(task.id))).code).toBe('not_found');
    expect(await retry(task)).toMatchObject({
      lead: { id: lead.id },
      narrowed: 'It asked for full, and its lead has only read-only.',
    });
    expect((await agent.orders()).assignments).toMatchObject([{ work: { permission: 'read-only' } }]);
  });
});

describe('a reply', () => {
  async function answered(options?, request?) {
    const shop = await oneMachine(options);
    const task = await shop.prompt(request);
    await shop.agent.end(task, 'done', { sessionId: 'session-1', result: 'Fixed it' });
    return { ...shop, task };
  }

  it('continues the session where it is, on the best account', async () => {
    const { agent, task, named, machine } = await answered();
    await machine('other', { accounts: { roomier: 0 } });
    await hub.owner.hold(named('first'));
    expect(await reply(task)).toMatchObject({
      title: 'Also add a test',
      continues: { taskId: task.id, kind: 'reply' },
    });
    expect((await agent.orders()).assignments).toMatchObject([
      {
        work: { prompt: 'Also add a test', profileLabel: named('second') },
        handOn: {
          isReply: true,
          sessionId: 'session-1',
          profileLabel: named('first'),
          progress: expect.stringMatching(/Fix the login[^]*Fixed it/),
        },
      },
    ]);
  });

  it('says when its machine narrows its permission', async () => {
    const { agent, task } = await answered({ offer: { maxPermission: 'read-only' } });
    expect((await reply(task)).narrowed).toContain(`On ${agent.name} it gets read-only, not edit.`);
  });

  it('follows the last of its thread, one at a time, on the same branch', async () => {
    const { agent, task } = await answered({}, { worktree: true });
    const first = await reply(task);
    expect(first.worktree.branch).toBe(task.worktree.branch);
    expect((await refusalOf(reply(task))).code).toBe('task_unfinished');
    await agent.end(first, 'failed', { sessionId: 'session-2' });
    const again = await retry(first);
    expect(again.worktree.branch).toBe(task.worktree.branch);
    await agent.end(again, 'done', { sessionId: 'session-3' });
    expect((await reply(task)).continues.taskId).toBe(again.id);
    expect((await agent.orders()).assignments).toMatchObject([{ handOn: { sessionId: 'session-3' } }]);
  });

  it('keeps the session through a limit that comes at once, and starts afresh if the transcript is refused', async () => {
    const { agent, task } = await answered();
    const next = await reply(task);
    await agent.end(next, 'limit', { limit: { resetsAt: hub.clock.in(HOUR_MS) } });
    expect((await agent.orders()).assignments).toMatchObject([{ handOn: { isReply: true, sessionId: 'session-1' } }]);
    await agent.end(next, 'failed', { resumed: true });
    expect((await agent.orders()).assignments).toMatchObject([
      { handOn: { isReply: true, sessionId: null, progress: expect.stringContaining('Fixed it') } },
    ]);
  });

  it('is refused, with what to do, without a session or with an agent that is too old', async () => {
    const { agent, task, command } = await answered({ offer: { features: [] } });
    expect((await refusalOf(reply(task))).detail).toContain(`Upgrade Leeway on ${agent.name}`);
    const plain = await command();
    await agent.end(plain);
    expect((await refusalOf(reply(plain))).detail).toContain(`leeway retry ${plain.id}`);
  });
});
