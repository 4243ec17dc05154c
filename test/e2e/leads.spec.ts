import { HOUR_MS } from '@leeway/protocol';
import { scripted, simulatedWindow } from '@leeway/simulation';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { pathToFileURL } from 'node:url';
import { eventually } from '../support/eventually.js';
import { LEEWAY } from '../support/fleet-process.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
const clients: Client[] = [];
let machine;

beforeAll(async () => {
  await fleet.addHub();
  fleet.addAccount('work', { plan: 'max_20x' });
  fleet.addAccount('home', { windows: [simulatedWindow('week', 30, 84)] });
  fleet.addAccount('openai', { harness: 'codex' });
  machine = await fleet.addMachine('laptop', {
    accounts: ['work', 'home', 'openai'],
    config: { limits: { ceiling: 2 }, maxPermission: 'full' },
  });
});

afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await fleet.stop();
});

/** `leeway mcp`, through the official client. */
async function session(env = {}, _meta?, args = []) {
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  const server = { command: process.execPath, args: [LEEWAY, 'mcp', ...args], cwd: fleet.workFolder };
  const transport = new StdioClientTransport({ ...server, env: { ...machine.env, ...env }, stderr: 'pipe' });
  let stderr = '';
  transport.stderr.on('data', (text) => (stderr += text));
  await client.connect(transport);
  const wakes = [];
  const call = async (name, input = {}, meta = _meta) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input, _meta: meta });
    if (isError) throw new Error(content[0].text);
    wakes.push(...(structuredContent.wakes ?? []));
    return structuredContent;
  };
  const finish = (ids, until = 'all') =>
    eventually(async () => {
      const answer = await call('wait_for_tasks', { ids, until, seconds: 20 });
      expect(answer.finished).toBe(true);
      return answer;
    });
  return { client, call, finish, wakes, stderr: () => stderr };
}

let opened;
/** For the tests that do not need a lead of their own. */
const sharedSession = () => (opened ??= session());

function threadMeta(threadId, access) {
  const entries = [{ path: { type: 'path', path: fleet.workFolder }, access }];
  const sandbox = {
    sandboxCwd: pathToFileURL(fleet.workFolder).href,
    permissionProfile: { type: 'managed', file_system: { type: 'restricted', entries } },
  };
  return { threadId, 'codex/sandbox-state-meta': sandbox };
}

function codexThread(threadId, access, args?) {
  return session({ CODEX_HOME: machine.profileFolder('codex', 'openai') }, threadMeta(threadId, access), args);
}

it('gives the same ranking from REST, the CLI and MCP', async () => {
  const { client, call } = await sharedSession();
  const ranking = ({ accounts, recommendations }) => ({
    accounts: accounts.map(({ id, label, rank, sparePerDay }) => [id, label, rank, sparePerDay.toFixed(2)]),
    next: recommendations.map(({ account }) => account),
  });
  const rest = ranking(await fleet.hub.client.workerAccounts());
  expect(rest.next).toEqual(['work', 'openai']);
  expect(ranking(await machine.json(['usage']))).toEqual(rest);
  expect(ranking(await call('worker_accounts'))).toEqual(rest);

  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    ...{ hire: false, delegate: false, queue_backlog: false, stop_task: false, pull_task: false },
    ...{ retry_task: false, reply_to_task: false, set_priority: false },
    ...{
      worker_accounts: true,
      tasks: true,
      wait_for_tasks: true,
      task_result: true,
      task_diff: true,
      fleet_round: true,
      digest: true,
      wakes: true,
    },
  });
});

it('queues a backlog once, and says first whether it fits', async () => {
  const { call, finish } = await sharedSession();
  const backlog = {
    name: 'later',
    items: [{ prompt: 'Explain the build' }, { prompt: 'Explain it again', after: [0] }],
  };
  expect(await call('queue_backlog', { ...backlog, dryRun: true })).toMatchObject({ added: 0, fits: true });
  const { items } = await call('queue_backlog', backlog);
  expect(await call('queue_backlog', backlog)).toMatchObject({ added: 0, items: [] });
  expect((await finish(items.map(({ taskId }) => taskId))).tasks).toMatchObject([
    { status: 'done' },
    { status: 'done' },
  ]);
});

it('delegates once for each key, with a priority and a start time, and changes the priority', async () => {
  const { call } = await sharedSession();
  const notBefore = new Date(Date.now() + HOUR_MS).toISOString();
  const parts = [{ title: 'Keyed', command: ['true'], priority: 'high', notBefore }];
  const { batchId, tasks } = await call('delegate', { parts, idempotencyKey: 'once' });
  const [{ id }] = tasks;
  expect(await call('delegate', { parts, idempotencyKey: 'once' })).toMatchObject({ batchId, tasks: [{ id }] });
  expect((await fleet.hub.client.tasks({ search: 'Keyed' })).tasks).toMatchObject([
    { id, priority: 'high', notBefore, waiting: { reason: 'time' } },
  ]);

  expect(await call('set_priority', { id, priority: 'normal' })).toMatchObject({ id, status: 'queued' });
  expect((await fleet.hub.client.task(id)).priority).toBe('normal');
  await call('stop_task', { id });
});

it('lists stopped and skipped tasks in the round, and brings the skipped back with a retry', async () => {
  const { call } = await sharedSession();
  const parts = [
    { title: 'Head', command: ['true'], notBefore: new Date(Date.now() + HOUR_MS).toISOString() },
    { title: 'Tail', command: ['true'], after: [0] },
  ];
  const [head, tail] = (await call('delegate', { parts })).tasks;
  await call('stop_task', { id: head.id });
  const { stopped, skipped, failed } = await call('fleet_round');
  expect(stopped).toContainEqual(expect.objectContaining({ id: head.id, title: 'Head' }));
  expect(skipped).toEqual([{ id: tail.id, title: 'Tail', reason: expect.stringContaining('Head') }]);
  expect(failed).toEqual([]);

  const { id, broughtBack } = await call('retry_task', { id: head.id });
  expect(broughtBack).toMatchObject([{ title: 'Tail', status: 'queued' }]);
  expect(await fleet.hub.client.task(id)).toMatchObject({ continues: { kind: 'retry', taskId: head.id } });
  expect(await fleet.hub.client.task(broughtBack[0].id)).toMatchObject({ after: [id], continues: { taskId: tail.id } });
  await call('stop_task', { id });
});

it("replies in the worker's own session, at the priority that it is given", async () => {
  const { call, finish } = await sharedSession();
  const [{ id }] = (await call('delegate', { parts: [{ prompt: 'Explain six', harness: 'claude' }] })).tasks;
  await finish([id]);
  const reply = await call('reply_to_task', { id, prompt: 'Explain seven', priority: 'high' });
  await finish([reply.id]);

  expect(await fleet.hub.client.task(reply.id)).toMatchObject({
    status: 'done',
    priority: 'high',
    continues: { kind: 'reply', taskId: id },
  });
  const [{ sessionId }] = (await fleet.hub.client.task(id)).attempts;
  const { args } = fleet.vendor.calls('run').find(({ text }) => text.includes('Explain seven'));
  expect(args.join(' ')).toContain(`--resume ${sessionId}`);
});

it('lets each session delegate, wait and stop as a lead of its own', async () => {
  const [mine, other] = [await session(), await session()];
  const parts = [{ prompt: scripted('Explain the build', { gate: 'never' }) }, { command: ['echo', 'hello'] }];
  const [slow, quick] = (await mine.call('delegate', { parts })).tasks;
  expect(slow).toMatchObject({ account: 'work', accountReason: expect.stringContaining('rank 1') });
  await mine.finish([slow.id, quick.id], 'any');
  expect(mine.wakes).toMatchObject([{ kind: 'task-ended', taskId: quick.id }]);
  expect(await mine.call('wait_for_tasks', { seconds: 0 })).toMatchObject({
    finished: false,
    tasks: [{ id: slow.id }, { id: quick.id, status: 'done' }],
  });
  expect(await mine.call('wakes')).toEqual({ unread: 0 });
  expect(await mine.call('task_result', { id: quick.id })).toMatchObject({ exitCode: 0, logTail: 'hello\n' });
  expect((await mine.call('fleet_round')).finished).toMatchObject([{ id: quick.id }]);

  expect((await mine.call('digest')).summary).toMatch(/^1 done\./);
  expect((await other.call('digest')).summary).toBe('No task ended.');
  expect((await other.call('tasks')).tasks).toEqual([]);
  await expect(other.call('stop_task', { id: slow.id })).rejects.toThrow('There is no task');
  await expect(mine.call('delegate', { parts: Array(7).fill(parts[1]) })).rejects.toThrow('parts');
  await mine.call('stop_task', { id: slow.id });
  expect((await mine.finish([slow.id])).tasks).toMatchObject([{ status: 'stopped' }]);
  expect((await mine.finish(undefined)).tasks).toMatchObject([{ status: 'stopped' }, { status: 'done' }]);
});

it('waits for many tasks without a warning, and puts wakes first in its answer', async () => {
  const { call, finish, stderr } = await session();
  const parts = Array(6).fill({ command: ['true'] });
  const ids = [];
  for (let batch = 0; batch < 3; batch++) ids.push(...(await call('delegate', { parts })).tasks.map(({ id }) => id));
  await finish(ids, 'any');
  await finish(ids);
  expect(stderr()).toBe('');

  const [{ id }] = (await call('delegate', { parts: [{ prompt: scripted('Explain five', { gate: 'first' }) }] })).tasks;
  fleet.vendor.openGate('first');
  await eventually(async () => expect(Object.keys(await call('task_result', { id }))[0]).toBe('wakes'));
});

it('works from a URL and a token alone, as a lead and not as the owner', async () => {
  const { url, token } = fleet.hub.credentials;
  const { call } = await session({
    LEEWAY_HOME: fleet.addHome('elsewhere').paths.root,
    LEEWAY_URL: url,
    LEEWAY_TOKEN: token,
  });
  const { id, accountChoice } = await call('hire', { harness: 'codex' });
  expect(accountChoice.account).toBe('openai');
  expect((await fleet.hub.client.hires()).hires.find((hire) => hire.id === id).leadId).not.toBeNull();
  expect((await call('tasks')).tasks).toEqual([]);
});

it("keeps a sandboxed Codex lead's workers inside its sandbox, and queues its wakes", async () => {
  const [reader, writer] = [await codexThread('thread-1', 'read'), await codexThread('thread-2', 'write')];
  const sandboxOf = async (lead, prompt) => {
    const { tasks } = await lead.call('delegate', { parts: [{ prompt, harness: 'codex', permission: 'full' }] });
    await eventually(async () => expect((await fleet.hub.client.task(tasks[0].id)).status).toBe('done'));
    return fleet.vendor
      .calls('run')
      .find(({ text }) => text.includes(prompt))
      .args.join(' ');
  };
  expect(await sandboxOf(reader, 'Explain one')).toContain('read-only');
  expect(await sandboxOf(writer, 'Explain two')).toContain('workspace-write');
  await expect(writer.call('delegate', { parts: [{ command: ['true'] }] })).rejects.toThrow('plain command');
  await expect(writer.call('delegate', { parts: [{ prompt: 'Fix it', cwd: '..' }] })).rejects.toThrow(
    'may change only',
  );
  await eventually(() =>
    expect(fleet.vendor.calls('queue').map(({ args }) => args.join(' '))).toContainEqual(
      expect.stringMatching(/thread-2.*Explain two/),
    ),
  );

  const [{ id }] = (await writer.call('tasks')).tasks;
  const narrowed = threadMeta('thread-2', 'read');
  const beyond = 'That task has the permission edit, which is more than this session has now.';
  await expect(writer.call('retry_task', { id }, narrowed)).rejects.toThrow(beyond);
  await expect(writer.call('reply_to_task', { id, prompt: 'Go on' }, narrowed)).rejects.toThrow(beyond);
  expect((await writer.call('tasks')).tasks).toMatchObject([{ id }]);
});

it("lets --permission narrow a Codex thread's sandbox", async () => {
  const thread = await codexThread('thread-3', 'write', ['--permission', 'read-only']);
  await thread.call('delegate', { parts: [{ prompt: 'Explain four', harness: 'codex' }] });
  await thread.finish(undefined);
  expect(fleet.vendor.calls('run').find(({ text }) => text.includes('Explain four')).args).toContain('read-only');
});

it('gives a session that runs on a hire no second seat', async () => {
  const { call } = await session({
    LEEWAY_SESSION_ID: 'launch-1',
    CLAUDE_CODE_SESSION_ID: 'launched',
    CLAUDE_CONFIG_DIR: machine.profileFolder('claude', 'work'),
  });
  const { id } = await call('hire', { account: 'work' });
  const { leads } = await fleet.hub.client.leads();
  expect(leads.find(({ seats }) => seats.some((seat) => seat.id === id)).seats).toMatchObject([{ kind: 'hire' }]);
});

it("ends the hook when the token is not a lead's", async () => {
  const { url, token } = fleet.hub.credentials;
  const place = { stdin: '{"session_id":"owner"}', env: { LEEWAY_URL: url, LEEWAY_TOKEN: token } };
  expect(await machine.cli(['hook', 'wake'], place)).toEqual({ code: 0, stdout: '', stderr: '' });
});

it('seats a Claude Code session while it lasts, and wakes it through the hook even after it is cleared', async () => {
  const seats = async () =>
    (await fleet.hub.client.hires()).hires.filter(
      ({ kind, accountChoice }) => kind === 'session' && accountChoice.account === 'home',
    );
  const { client, call } = await session({
    CLAUDE_CODE_SESSION_ID: 'before',
    CLAUDE_CONFIG_DIR: machine.profileFolder('claude', 'home'),
  });
  await eventually(async () => expect(await seats()).toHaveLength(1));

  const hook = () => machine.spawn(['hook', 'wake'], { stdin: JSON.stringify({ session_id: 'after' }) }).finished;
  const hooks = [hook(), hook()];
  expect(await Promise.race(hooks)).toEqual({ code: 0, stdout: '', stderr: '' });
  await call('delegate', { parts: [{ prompt: scripted('Explain three', { gate: 'hook' }), title: 'Three' }] });
  fleet.vendor.openGate('hook');
  expect(await Promise.all(hooks)).toContainEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^Leeway: Task "Three" .* is done/),
  });

  await client.close();
  await eventually(async () => expect(await seats()).toEqual([]));
});

it('does not deadlock when tasks fill the ceiling and all wait for their own children', async () => {
  const parent = (own, other) => ({
    cwd: fleet.workFolder,
    command: [
      'sh',
      '-c',
      `touch ${own}; until [ -e ${other} ]; do sleep 0.2; done; "$@"`,
      '-',
      process.execPath,
      LEEWAY,
      'run',
      '--wait',
      '--',
      'true',
    ],
  });
  const { tasks: parents } = await fleet.hub.client.submitBatch({ parts: [parent('a', 'b'), parent('b', 'a')] });
  await eventually(async () => {
    const { tasks } = await fleet.hub.client.tasks();
    for (const { id } of parents) {
      expect(tasks.filter((task) => task.id === id || task.parentId === id).map(({ status }) => status)).toEqual([
        'done',
        'done',
      ]);
    }
  });
});
