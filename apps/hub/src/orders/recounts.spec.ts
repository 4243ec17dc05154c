import { MINUTE_MS } from '@leeway/protocol';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { startTestHub } from '../hub.fixture.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { NOT_LIVE } from '../machines/machine-record.js';
import { restoreHub } from '../main.js';
import { workshop } from '../tasks/scripted-agent.fixture.js';

// Each test has a workshop of its own, and all share one restore.
const hub = await startTestHub();
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);
const ended = (attemptId, kind = 'done') => {
  const now = hub.clock.in(0);
  return { attemptId, state: 'ended', startedAt: now, endedAt: now, outcome: { kind } };
};
const running = (attemptId) => ({ attemptId, state: 'running', startedAt: hub.clock.in(0) });
const recount = (agent, ...attempts) =>
  agent.ask('attempts.recount', { sentAt: hub.clock.in(0), attempts, isLast: true });
const outline = (cwd, more = {}) => ({
  title: 'Made later',
  cwd,
  batchId: 'batch_later',
  lead: null,
  work: { kind: 'command', command: ['make'] },
  after: [],
  worktree: false,
  timeoutSeconds: null,
  memoryLimitMiB: null,
  ...more,
});

async function withOneRunning(more = {}) {
  const shop = workshop(hub);
  const agent = await shop.machine('first', { accounts: { work: 10 } });
  const task = await shop.command(more);
  await agent.start(task);
  return { ...shop, agent, task, attemptId: agent.assigned(task).attemptId };
}

async function withOneKept() {
  const shop = workshop(hub);
  const agent = await shop.machine('away');
  await hub.owner.changeMachine(agent.id, { draining: true });
  return { ...shop, agent, task: await shop.command({ machine: agent.id }) };
}

const [finished, moved, unheard, later, hopped] = [
  await withOneRunning(),
  await withOneRunning(),
  await withOneRunning({ repeatable: true }),
  await withOneRunning(),
  await withOneRunning(),
];
const dependant = await finished.command({ after: [finished.task.id] });
const second = await moved.machine('second');
const [kept, stopped] = [await withOneKept(), await withOneKept()];

beforeAll(async () => {
  const file = join(scratchFolder(), 'backup.gz');
  const backup = await fetch(`${hub.url}/v1/backup`, { headers: { authorization: `Bearer ${hub.ownerToken}` } });
  writeFileSync(file, Buffer.from(await backup.arrayBuffer()));
  await hub.restart(() => eventually(() => restoreHub(file, { ...hub.options, replace: true })));
});

it('orders nothing of a machine, and doubts nothing, until it has told how its work ended', async () => {
  const { agent, task, attemptId } = finished;
  await agent.connect();
  agent.known.clear();
  for (let asked = 0; asked < 2; asked++) {
    const { assignments, restored } = await agent.orders();
    expect({ assignments, awaited: restored.attemptIds }).toEqual({
      assignments: [],
      awaited: [attemptId, expect.any(String)],
    });
  }
  await recount(agent, { state: ended(attemptId), taskId: task.id });
  expect(await read(task)).toMatchObject({ status: 'done' });
  expect((await hub.owner.log(task.id)).text).toContain('lost in a restore');
  expect(await agent.orders()).toMatchObject({ assignments: [{ taskId: dependant.id, after: [] }] });
});

it('still asks for it when the hub that the agent came from says late that it has gone', async () => {
  const { agent, task, attemptId } = hopped;
  await agent.connect();
  agent.known.clear();
  hub.get(MachineDirectory).change(agent.id, NOT_LIVE);
  expect((await agent.orders()).restored).toMatchObject({ attemptIds: [attemptId] });
  await recount(agent, { state: ended(attemptId), taskId: task.id });
  expect(await read(task)).toMatchObject({ status: 'done' });
});

it('keeps what waited until the machine is heard, and holds up no new task', async () => {
  const { agent, task, command, review } = kept;
  await agent.connect();
  await hub.owner.changeMachine(agent.id, { draining: false });
  await review();
  expect((await read(task)).waiting.words).toMatch(`hear from ${agent.name} after the restore`);
  expect(await command({ machine: agent.id })).toMatchObject({ machine: agent.name });
  await recount(agent, { state: ended('attempt_kept'), taskId: task.id });
  expect(await read(task)).toMatchObject({ status: 'done', attempts: [{ outcome: 'done' }] });
});

it('follows a task to the machine that it went on to, whichever is heard first', async () => {
  const { agent, task, attemptId, cwd } = moved;
  await Promise.all([agent.connect(), second.connect()]);
  await recount(second, { state: running('attempt_second'), taskId: task.id, outline: outline(cwd) });
  await recount(
    agent,
    { state: ended(attemptId, 'slowed'), taskId: task.id },
    { state: ended('attempt_between', 'limit'), taskId: task.id },
  );
  expect(await read(task)).toMatchObject({ status: 'running', machine: second.name });
});

it('lists work that it never knew, with its order, and can stop it', async () => {
  const { agent, cwd, named } = later;
  await agent.connect();
  const { id: accountId } = (await hub.owner.workerAccounts()).accounts.find(({ label }) => label === named('work'));
  const names = { accountId, accountLabel: named('work'), profileLabel: named('work') };
  const work = { kind: 'harness', harness: 'claude', ...names, model: null, prompt: 'Fix it', permission: 'edit' };
  const after = [{ taskId: 'task_failed', title: '' }];
  const queued = { attemptId: 'attempt_doomed', state: 'queued', waiting: null };
  await recount(
    agent,
    { state: ended('attempt_failed', 'failed'), taskId: 'task_failed', outline: outline(cwd) },
    { state: queued, taskId: 'task_doomed', outline: outline(cwd, { after }) },
    { state: running('attempt_live'), taskId: 'task_live', outline: outline(cwd, { work }) },
  );
  expect(await Promise.all(['task_failed', 'task_doomed', 'task_live'].map((id) => read({ id })))).toMatchObject([
    { status: 'failed', title: 'Made later' },
    { status: 'skipped' },
    { status: 'running', accountChoice: { accountId }, request: { prompt: 'Fix it' } },
  ]);
  await hub.owner.stopTask('task_live');
  const { stop } = await agent.ask('orders', { known: ['attempt_doomed', 'attempt_live'] });
  expect(stop.sort()).toEqual(['attempt_doomed', 'attempt_live']);
});

it('has an attempt stopped whose task the owner stopped before its machine was heard', async () => {
  const { agent, task } = stopped;
  await hub.owner.stopTask(task.id);
  await agent.connect();
  expect(await recount(agent, { state: running('attempt_late'), taskId: task.id })).toEqual({ stop: ['attempt_late'] });
});

it('does not repeat the work of a machine that has yet to be heard', async () => {
  hub.clock.advance(10 * MINUTE_MS);
  await unheard.review();
  expect(await read(unheard.task)).toMatchObject({ status: 'running', attempts: [{ outcome: null }] });
});

it('takes no recount from a machine that owes none', async () => {
  await recount(later.agent, { state: running('attempt_odd'), taskId: 'task_odd', outline: outline(later.cwd) });
  await expect(read({ id: 'task_odd' })).rejects.toMatchObject({ problem: { code: 'not_found' } });
});
