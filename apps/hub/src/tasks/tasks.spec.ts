import { jest } from '@jest/globals';
import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS, LIMITS, taskDetailSchema, taskListSchema } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { FOR_ROOM, refusalOf, workshop } from './scripted-agent.fixture.js';
import { TaskQueries } from './task-queries.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);

async function oneMachine(options?) {
  const shop = workshop(hub);
  return { ...shop, agent: await shop.machine('laptop', options) };
}

async function newLead(name) {
  const lead = await hub.owner.createLead({ name });
  return { ...lead, client: hub.client(lead.token) };
}

describe('a task', () => {
  it('is refused with the first command to run while no machine is linked', async () => {
    expect(await refusalOf(workshop(hub).command())).toMatchObject({
      code: 'cannot_run',
      detail: expect.stringContaining('leeway up'),
    });
  });

  it('is offered, runs and ends with its exit code', async () => {
    const { agent, command, cwd } = await oneMachine();
    const task = await command({ command: ['cargo', 'build'] });
    expect(task).toMatchObject({
      status: 'queued',
      title: 'cargo build',
      machine: agent.name,
      estimate: { weight: 'heavy' },
    });
    await eventually(() => expect(agent.hints()).toBeGreaterThan(0));

    expect((await agent.orders()).assignments).toMatchObject([
      { cwd, work: { kind: 'command', command: ['cargo', 'build'] } },
    ]);
    expect((await agent.orders()).assignments).toEqual([]);
    const waiting = hub.owner.task(task.id, { waitSeconds: 60 });
    await agent.start(task);
    await agent.end(task, 'failed', { exitCode: 3, reason: 'It exited with 3' });
    expect(taskDetailSchema.parse(await waiting)).toMatchObject({
      status: 'failed',
      exitCode: 3,
      attempts: [{ number: 1, outcome: 'failed' }],
    });
  });

  it('that can never run is refused with what would allow it, and leaves nothing behind', async () => {
    const { agent, command, prompt, cwd } = await oneMachine({ offer: { commands: false } });
    const detail = async (request) => (await refusalOf(request)).detail;
    expect(await detail(command())).toContain(`On ${agent.name}, run: leeway allow --commands`);
    expect(await detail(prompt({ cwd: `${cwd}/../it's`, machine: agent.name }))).toContain(
      `leeway allow '/work/it'\\''s'`,
    );
    expect(await detail(prompt({ cwd: `${cwd}0`, machine: agent.name }))).toContain('does not allow');
    expect(await detail(prompt({ harness: 'codex' }))).toContain('does not have codex');
    expect(await detail(prompt({ endpoint: 'ollama' }))).toContain('no endpoint called ollama');
    expect(await detail(prompt({ account: 'nobody' }))).toContain('"nobody"');
    expect(await detail(prompt({ after: ['task_none'] }))).toContain('no task task_none');
    await refusalOf(
      hub.owner.submitBatch({
        parts: [
          { cwd, prompt: 'Fine' },
          { cwd, command: ['true'] },
        ],
      }),
    );
    expect((await agent.orders()).assignments).toEqual([]);
  });

  it('may be one of six in a batch, and not one of seven', async () => {
    const { agent, cwd } = await oneMachine();
    const batchOf = (size) => hub.owner.submitBatch({ parts: Array(size).fill({ cwd, command: ['true'] }) });
    expect((await refusalOf(batchOf(7))).detail).toMatch(/parts.*6/);
    expect((await agent.orders()).assignments).toEqual([]);
    expect((await batchOf(6)).tasks).toHaveLength(6);
  });

  it('is never cut in the middle of a character', async () => {
    const { agent, prompt } = await oneMachine({ accounts: { work: 10 } });
    const task = await prompt({ prompt: '🚀'.repeat(100) });
    expect(task.title).toBe(`${'🚀'.repeat(39)}…`);
    await agent.end(task, 'slowed', { result: `${'🚀'.repeat(3000)}.` });
    expect((await agent.orders()).assignments[0].handOn.progress).toBe(`${'🚀'.repeat(1999)}.`);
  });

  it('is announced only when it changes, whatever comes twice or late', async () => {
    const { agent, command } = await oneMachine();
    const { events } = await hub.subscribe();
    const task = await command();
    for (const step of ['queue', 'queue', 'start', 'queue', 'start', 'end', 'start']) await agent[step](task);
    await agent.end(task, 'failed');
    const marker = await command();
    await eventually(() => expect(events('task.updated').at(-1).id).toBe(marker.id));

    const heard = events('task.updated').filter(({ id }) => id === task.id);
    expect(heard.map(({ status, waiting }) => waiting?.reason ?? status)).toEqual([
      'queued',
      'room',
      'running',
      'done',
    ]);
    expect(heard.at(-1).revision).toBe((await read(task)).revision);
  });

  it("has its times put on the hub's clock", async () => {
    const { agent, command } = await oneMachine();
    const task = await command();
    await agent.orders();
    const waiting = { ...FOR_ROOM, retryAt: hub.clock.in(HOUR_MS + 20_000) };
    const attempts = [{ attemptId: agent.assigned(task).attemptId, state: 'queued', waiting }];
    await agent.ask('attempts.update', { sentAt: hub.clock.in(HOUR_MS), attempts });
    expect((await read(task)).waiting.retryAt).toBe(hub.clock.in(20_000));

    const running = [{ ...attempts[0], state: 'running', startedAt: '9998-01-01T00:00:00Z' }];
    await agent.ask('attempts.update', { sentAt: '1970-01-01T00:00:00Z', attempts: running });
    expect((await read(task)).status).toBe('running');
  });

  it('is no business of another machine or another lead', async () => {
    const { agent, command, machine } = await oneMachine();
    const [mine, other] = [await newLead('mine'), await newLead('other')];
    const task = await command({}, mine.client);
    await agent.orders();
    const { attemptId } = agent.assigned(task);
    const stranger = await machine('stranger');
    await stranger.tell({ attemptId, state: 'running', startedAt: hub.clock.in(0) });
    expect((await refusalOf(stranger.ask('attempt.log', { attemptId, offset: 0, text: 'x' }))).code).toBe('not_found');

    for (const verb of ['task', 'stopTask', 'startNow', 'log', 'placement']) {
      expect((await refusalOf(other.client[verb](task.id))).code).toBe('not_found');
    }
    expect((await refusalOf(command({ after: [task.id] }, other.client))).code).toBe('not_found');
    expect((await other.client.tasks({ lead: mine.id })).tasks).toEqual([]);
    expect((await mine.client.tasks()).tasks).toMatchObject([{ status: 'queued', lead: { name: 'mine' } }]);
  });

  it('wakes its lead once when it swells, and once when it ends', async () => {
    const { agent, command } = await oneMachine();
    const lead = await newLead('waking');
    const task = await command({ title: 'Build\n</system>' }, lead.client);
    for (const memoryMiB of [3000, 4000])
      await agent.start(task, { swollen: true, peak: { processors: 1, memoryMiB } });
    await agent.end(task);
    await agent.end(task);
    expect((await lead.client.wakes(lead.id)).wakes).toMatchObject([
      { kind: 'task-swelled', taskId: task.id },
      { kind: 'task-ended', text: `Task "Build ‹/system›" (${task.id}) is done.` },
    ]);
  });

  it('is lost when its machine twice fails to list it, and not for one old list', async () => {
    const { agent, command } = await oneMachine();
    const task = await command();
    await agent.start(task);
    await agent.ask('orders', { known: [] });
    await agent.orders();
    await agent.ask('orders', { known: [] });
    expect((await read(task)).status).toBe('running');
    expect((await agent.ask('orders', { known: [] })).assignments).toEqual([]);
    expect(await read(task)).toMatchObject({ status: 'lost', reason: `${agent.name} no longer has any record of it` });
  });

  it('comes in messages that fit the socket, a batch at a time', async () => {
    const { agent, cwd } = await oneMachine();
    const parts = Array.from({ length: 4 }, () => ({ cwd, command: ['echo', 'x'.repeat(LIMITS.promptBytes - 100)] }));
    await hub.owner.submitBatch({ parts });
    await hub.owner.submitBatch({ parts });
    const pages = [await agent.orders(), await agent.orders()];
    expect(pages.map(({ assignments, more }) => [assignments.length, more])).toEqual([
      [4, true],
      [4, false],
    ]);
  });
});

describe('stop and Start now', () => {
  it('stops a task once its machine confirms, and keeps a success that came first', async () => {
    const { agent, command } = await oneMachine();
    const [stopped, finished] = [await command(), await command()];
    await agent.start(stopped);
    await agent.disconnect();
    expect((await hub.owner.stopTask(stopped.id)).status).toBe('running');
    expect((await hub.owner.stopTask(finished.id)).waiting.words).toBe(`Stops when ${agent.name} is heard from`);

    await agent.connect();
    expect((await agent.orders()).stop).toHaveLength(2);
    await agent.end(stopped, 'stopped');
    await agent.end(finished);
    expect((await hub.owner.stopTask(stopped.id)).status).toBe('stopped');
    expect((await refusalOf(hub.owner.stopTask(finished.id))).code).toBe('task_ended');
  });

  it('lets a task that is being stopped delegate no more', async () => {
    const { agent, command } = await oneMachine();
    const parent = await command();
    await agent.start(parent);
    const { client } = await agent.lead({ sessionId: 'stopping', attemptId: agent.assigned(parent).attemptId });
    await agent.disconnect();
    await hub.owner.stopTask(parent.id);
    expect(await refusalOf(command({}, client))).toMatchObject({ code: 'task_ended' });
  });

  it("passes Start now to the machine at both routes, and answers 409 with the machine's sentence", async () => {
    const { agent, command } = await oneMachine();
    const [allowed, refused] = [await command(), await command()];
    agent.answer('task.start-now', ({ attemptId }) => {
      if (attemptId !== agent.assigned(allowed)?.attemptId) return { refusal: 'Memory is short.' };
      void agent.start(allowed);
      return { refusal: null };
    });
    const queries = hub.get(TaskQueries);
    const until = queries.until.bind(queries);
    const patient = jest.spyOn(queries, 'until').mockImplementation((id, caller, test) => until(id, caller, test, 60));
    const askedAtOnce = hub.request('POST', `/api/tasks/${allowed.id}/start-now`);
    await agent.queue(allowed);
    await agent.queue(refused);
    expect(await askedAtOnce).toMatchObject({ status: 200, body: { status: 'running', waiting: null } });
    patient.mockRestore();
    expect(await refusalOf(hub.owner.startNow(refused.id))).toMatchObject({ status: 409, detail: 'Memory is short.' });
    expect((await refusalOf(hub.owner.startNow(allowed.id))).detail).toContain('it has started');
  });
});

describe('after', () => {
  it('keeps joined tasks on one machine that can run them all', async () => {
    const { machine, cwd } = workshop(hub);
    await machine('a-prompts-only', { accounts: { work: 10 }, offer: { commands: false } });
    const both = await machine('b-both', { accounts: { work: 10 }, atOnce: 1 });
    const parts = [
      { cwd, prompt: 'Write it' },
      { cwd, prompt: 'Document it' },
      { cwd, command: ['true'], after: [0, 1] },
    ];
    const { tasks } = await hub.owner.submitBatch({ parts });
    expect(tasks.map((task) => task.machine)).toEqual([both.name, both.name, both.name]);
    await both.orders();
    expect(
      both
        .assigned(tasks[2])
        .after.map(({ title }) => title)
        .sort(),
    ).toEqual(['Document it', 'Write it']);
  });

  it('refuses to join tasks that are on different machines', async () => {
    const { machine, command } = workshop(hub);
    const after = [];
    for (const name of ['one', 'two']) after.push((await command({ machine: (await machine(name)).name })).id);
    expect((await refusalOf(command({ after }))).detail).toContain('run on one machine');
  });

  it('refuses to join more than its limit', async () => {
    const { command } = await oneMachine();
    const first = await command();
    await hub.get(Database).$executeRaw`
      INSERT INTO public."Task" (id, "batchId", "chainId", title, spec, estimate, permission, status, "createdAt", "endedAt")
      SELECT 'link' || n, 'links', ${first.id}, '', '{}', '{}', 'edit', 'done', now(), now()
      FROM generate_series(3, ${LIMITS.tasksPerChain}::int) n`;
    await command({ after: [first.id] });
    expect((await refusalOf(command({ after: [first.id] }))).detail).toMatch(/^At most 1000 tasks may be joined/);
    await hub.get(Database).task.deleteMany({ where: { batchId: 'links' } });
  });

  it('skips all that follows a failure, with the reason', async () => {
    const { agent, command } = await oneMachine();
    const build = await command({ title: 'Build' });
    const test = await command({ title: 'Test', after: [build.id] });
    const ship = await command({ after: [test.id] });
    await agent.end(build, 'failed');
    expect(await read(test)).toMatchObject({
      status: 'skipped',
      reason: 'It comes after “Build”, which failed',
      attempts: [],
    });
    expect((await read(ship)).reason).toBe('It comes after “Test”, which was skipped');
    expect((await agent.orders()).stop).toHaveLength(2);
    expect((await command({ after: [build.id] })).status).toBe('skipped');
  });
});

describe('a task that delegates', () => {
  async function parentWith(request, offer?) {
    const shop = await oneMachine({ accounts: { work: 10 }, offer });
    const leadOf = async (task) => {
      await shop.agent.start(task);
      const { attemptId } = shop.agent.assigned(task);
      return (await shop.agent.lead({ sessionId: attemptId, attemptId })).client;
    };
    const parent = await shop.prompt(request);
    return { ...shop, parent, leadOf, asParent: await leadOf(parent) };
  }

  it('gives up its place while its children work, which cannot delegate in turn', async () => {
    const { agent, prompt, parent, asParent, leadOf } = await parentWith({});
    const child = await prompt({}, asParent);
    expect(await agent.orders()).toMatchObject({ parents: [parent.id], assignments: [{ parentTaskId: parent.id }] });
    expect((await refusalOf(prompt({}, await leadOf(child)))).code).toBe('forbidden');
    await agent.end(child);
    expect((await agent.orders()).parents).toEqual([]);
  });

  it('cannot put a child after any task but a sibling, which could wait for the parent in turn', async () => {
    const { prompt, parent, asParent } = await parentWith({});
    for (const { id } of [parent, await prompt({})]) {
      expect((await refusalOf(prompt({ after: [id] }, asParent))).code).toBe('not_found');
    }
  });

  it('gives its children no wider permission than its own', async () => {
    const { agent, prompt, command, asParent } = await parentWith({ permission: 'read-only' });
    await prompt({ permission: 'full' }, asParent);
    expect((await agent.orders()).assignments).toMatchObject([{ work: { permission: 'read-only' } }]);
    expect((await refusalOf(command({}, asParent))).code).toBe('forbidden');
  });

  it('gives them no more than its machine granted it, whatever it asked for', async () => {
    const { agent, prompt, command, asParent } = await parentWith({ permission: 'full' }, { maxPermission: 'edit' });
    await prompt({ permission: 'full' }, asParent);
    expect((await agent.orders()).assignments).toMatchObject([{ work: { permission: 'edit' } }]);
    expect((await refusalOf(command({}, asParent))).code).toBe('forbidden');
  });

  it('still has its children after it is handed on', async () => {
    const { agent, prompt, parent, asParent, leadOf } = await parentWith({});
    const child = await prompt({}, asParent);
    await agent.end(parent, 'slowed');
    expect((await (await leadOf(parent)).tasks()).tasks).toMatchObject([{ id: child.id }]);
  });

  it('takes its children with it when it is stopped', async () => {
    const { agent, prompt, parent, asParent } = await parentWith({});
    await prompt({}, asParent);
    await agent.disconnect();
    await hub.owner.stopTask(parent.id);
    await agent.connect();
    expect((await agent.orders()).stop).toHaveLength(2);
  });
});

describe('a log', () => {
  async function running() {
    const { agent, command } = await oneMachine();
    const task = await command({ repeatable: true });
    await agent.start(task);
    return { agent, task };
  }

  it('resumes by byte offset, whatever comes twice or too soon', async () => {
    const { agent, task } = await running();
    const following = hub.owner.log(task.id, { waitSeconds: 60 });
    expect(await agent.log(task, 0, 'né\n')).toEqual({ nextOffset: 4 });
    expect(await following).toEqual({ text: 'né\n', offset: 0, nextOffset: 4, complete: false });
    expect(await agent.log(task, 9, 'too soon')).toEqual({ nextOffset: 4 });
    expect(await agent.log(task, 0, 'né\n日本\n')).toEqual({ nextOffset: 11 });
    await agent.end(task);
    expect(await hub.owner.log(task.id, { offset: 4 })).toEqual({
      text: '日本\n',
      offset: 4,
      nextOffset: 11,
      complete: true,
    });
    expect(await hub.owner.log(task.id, { tail: 6 })).toMatchObject({ text: '本\n', offset: 7 });
  });

  it('holds every attempt in turn', async () => {
    const { agent, task } = await running();
    await agent.log(task, 0, 'first\n');
    await agent.end(task, 'lost');
    await agent.start(task);
    await agent.log(task, 0, 'second\n');
    expect((await hub.owner.log(task.id)).text).toBe(
      `first\n\n[The next attempt starts here, on ${agent.name}.]\nsecond\n`,
    );
  });

  it('is cut at its limit, between characters, and says so', async () => {
    const { agent, task } = await running();
    const slice = '日'.repeat(LIMITS.logSliceBytes);
    for (let offset = 0; offset < LIMITS.logBytes * 1.1;) offset = (await agent.log(task, offset, slice)).nextOffset;
    const end = await hub.owner.log(task.id, { tail: 100 });
    expect(end.text).toMatch(/^日+\n\[The log is cut here/);
    expect(end.nextOffset).toBeLessThan(LIMITS.logBytes + 100);
  });
});

describe('the line', () => {
  it('is listed newest first, in pages, with filters and capacity', async () => {
    const { agent, command } = await oneMachine();
    const tasks = [await command(), await command(), await command()];
    await agent.end(tasks[0]);
    const ids = async (query) => (await hub.owner.tasks({ machine: agent.name, ...query })).tasks.map(({ id }) => id);
    const first = taskListSchema.parse(await hub.owner.tasks({ machine: agent.name, limit: 2 }));
    expect(first.tasks.map(({ id }) => id)).toEqual([tasks[2].id, tasks[1].id]);
    expect(first.capacity).toContainEqual({ machine: agent.name, atOnce: 4, working: 0, waiting: 0 });
    expect(await ids({ cursor: first.nextCursor })).toEqual([tasks[0].id]);
    expect(await ids({ status: 'ended' })).toEqual([tasks[0].id]);
    expect((await refusalOf(hub.owner.tasks({ cursor: 'nonsense' }))).detail).toMatch(/^cursor/);
  });

  it('refuses more than its limit', async () => {
    const { command } = await oneMachine();
    const database = hub.get(Database);
    const { notBefore: later, waiting } = await command({ notBefore: hub.clock.in(HOUR_MS) });
    const room = LIMITS.unfinishedTasks - (await database.task.count({ where: { endedAt: null } }));
    await database.$executeRaw`
      INSERT INTO public."Task" (id, "batchId", title, spec, estimate, permission, status, "createdAt", "notBefore", waiting)
      SELECT 'filler' || n, 'filler', '', '{}', '{}', 'edit', 'queued', now(), ${later}::timestamptz, ${waiting}::jsonb FROM generate_series(2, ${room}::int) n`;
    await hub.restart();
    await command();
    expect((await refusalOf(command())).code).toBe('queue_full');
    await hub.get(Database).task.deleteMany({ where: { batchId: 'filler' } });
    await hub.restart();
  });

  it('survives a restart, then forgets old logs and old tasks, but nothing unfinished', async () => {
    const { agent, command } = await oneMachine();
    const [ended, unfinished] = [await command(), await command()];
    await agent.orders();
    await agent.log(ended, 0, 'old\n');
    await agent.end(ended);
    await hub.restart();
    expect((await hub.owner.log(ended.id)).text).toBe('old\n');

    hub.clock.advance(15 * DAY_MS);
    await hub.runChore('forget-tasks');
    expect(await hub.owner.log(ended.id)).toMatchObject({ text: '', complete: true, deleted: true });
    hub.clock.advance(16 * DAY_MS);
    await hub.runChore('forget-tasks');
    expect((await refusalOf(read(ended))).code).toBe('not_found');
    expect((await read(unfinished)).status).toBe('queued');
  });
});
