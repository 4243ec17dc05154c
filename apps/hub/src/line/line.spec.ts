import { HOUR_MS, MINUTE_MS, taskCountsSchema, taskDetailSchema } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);
const idsOf = (tasks) => tasks.map(({ id }) => id);
const offeredTo = async (agent) => (await agent.orders()).assignments.map(({ taskId }) => taskId);
const seatsOn = async (agent) =>
  (await hub.owner.hires()).hires.filter(({ accountChoice }) => accountChoice.machine === agent.name).length;

async function several(count, make) {
  const tasks = [];
  while (tasks.length < count) tasks.push(await make(tasks.length));
  return tasks;
}

async function onePlace(options = {}) {
  const shop = workshop(hub);
  const agent = await shop.machine('mini', { atOnce: 1, accounts: { work: 1 }, ...options });
  /** One task running, and the lookahead full. */
  const fill = async () => {
    const tasks = await several(3, () => shop.command());
    await agent.start(tasks[0]);
    return tasks;
  };
  return { ...shop, agent, fill };
}

async function newLead(name) {
  return hub.client((await hub.owner.createLead({ name })).token);
}

describe('thirty prompts for a machine with one place', () => {
  it('take at most four seats, never wait for quota, keep their order, and let a high one start next', async () => {
    const { agent, prompt, named } = await onePlace();
    const search = named('night');
    const tasks = await several(30, (index) => prompt({ title: `${search} ${index}` }));
    await agent.start(tasks[0]);
    const short = await prompt({ title: search, estimate: { weight: 'light' } });
    const high = await prompt({ title: search, priority: 'high' });

    expect(await seatsOn(agent)).toBe(4);
    expect((await agent.orders()).assignments).toMatchObject([{ taskId: high.id, priority: 'high' }]);
    const line = (await hub.owner.tasks({ order: 'line', search })).tasks;
    expect(idsOf(line)).toEqual(idsOf([high, ...tasks.slice(1), short]));
    const kept = line.filter(({ machine }) => machine === null);
    expect(kept).toHaveLength(28);
    for (const task of kept)
      expect(task).toMatchObject({ accountChoice: null, waiting: { reason: 'room', canStartNow: true } });
    const startsInMinutes = kept.map(({ waiting }) => (Date.parse(waiting.expectedAt) - hub.clock.nowMs()) / MINUTE_MS);
    expect(startsInMinutes).toEqual(kept.map((_, index) => (4 + index) * tasks[0].estimate.minutes));

    const given = [];
    for (const task of [tasks[0], ...line]) {
      await agent.start(task);
      await agent.end(task);
      given.push(...(await offeredTo(agent)));
      expect(await seatsOn(agent)).toBeLessThanOrEqual(3);
    }
    expect(given).toEqual(idsOf(kept));
    expect(await seatsOn(agent)).toBe(0);
  });
});

describe('thirty prompts for three machines', () => {
  it('go to the idle Codex accounts once the Claude ones are busy, and none stays in the line', async () => {
    const { machine, prompt, named } = workshop(hub);
    await machine('desk', { atOnce: 10, accounts: { work: 10 } });
    await machine('mini', { atOnce: 10, accounts: { home: 20, 'codex-home': 30 } });
    await machine('server', { atOnce: 10, accounts: { side: 20, 'codex-work': 30 } });
    const tasks = await several(30, () => prompt({ estimate: { minutes: 0.1 } }));

    const labels = ['work', 'home', 'side', 'codex-home', 'codex-work'];
    const countOn = (label) => tasks.filter(({ accountChoice }) => accountChoice?.account === named(label)).length;
    expect(labels.map(countOn)).toEqual([6, 6, 6, 6, 6]);
  });
});

describe('the order', () => {
  it('lets leads take turns, and is listed in pages as it will go', async () => {
    const { agent, command, fill, named } = await onePlace();
    const [first, second, third] = await fill();
    const title = named('turns');
    const [busy, calm] = [await newLead('busy'), await newLead('calm')];
    const many = await several(4, () => command({ title }, busy));
    const few = await several(2, () => command({ title }, calm));
    expect(await offeredTo(agent)).toEqual([many[0].id]);

    const page = await hub.owner.tasks({ order: 'line', search: title, limit: 4 });
    const rest = await hub.owner.tasks({ order: 'line', search: title, cursor: page.nextCursor });
    expect(idsOf([...page.tasks, ...rest.tasks])).toEqual(idsOf([many[0], few[0], many[1], few[1], many[2], many[3]]));
    for (const task of [first, second, third]) await agent.end(task);
    expect(idsOf((await hub.owner.tasks({ machine: agent.name, status: 'queued' })).tasks)).toEqual(
      idsOf([few[0], many[1], many[0]]),
    );
  });

  it('gives a place that has just opened to the task that waited, not to a new one', async () => {
    const { agent, command } = await onePlace();
    await agent.disconnect();
    const waiting = await several(4, () => command());
    await agent.connect();
    const late = await command({ estimate: { minutes: 1 } });
    expect(await offeredTo(agent)).toEqual(idsOf(waiting.slice(0, 3)));
    expect(late.waiting.reason).toBe('room');
  });

  it('changes with a priority, for a task in the line or on a machine, but not one that runs', async () => {
    const { agent, command, fill, review } = await onePlace();
    const [running, queued] = await fill();
    const [next, raised] = await several(2, () => command());
    expect(await hub.owner.changeTask(raised.id, { priority: 'high' })).toMatchObject({ priority: 'high' });
    await review();
    expect(await offeredTo(agent)).toEqual([raised.id]);

    await hub.owner.changeTask(queued.id, { priority: 'spare' });
    expect((await agent.orders()).withdraw).toEqual([agent.assigned(queued).attemptId]);
    await agent.end(queued, 'withdrawn');
    expect((await refusalOf(hub.owner.changeTask(running.id, { priority: 'high' }))).code).toBe('task_started');
    await agent.end(running);
    expect(await offeredTo(agent)).toEqual([next.id]);
  });

  it('is held up by no task that cannot be placed', async () => {
    const { agent, command, prompt } = await onePlace({ accounts: { spent: 100 } });
    const stuck = await several(5, () => prompt({ priority: 'high' }));
    expect(stuck.map(({ waiting }) => waiting.reason)).toEqual(Array(5).fill('quota'));
    expect((await command()).machine).toBe(agent.name);
  });
});

describe('a start time', () => {
  it('keeps a task in the line, with no seat, until then', async () => {
    const { agent, prompt, review } = await onePlace();
    const notBefore = hub.clock.in(HOUR_MS);
    const task = await prompt({ notBefore });
    expect(task).toMatchObject({ notBefore, machine: null, waiting: { reason: 'time', expectedAt: notBefore } });
    hub.clock.advance(HOUR_MS - 1);
    await review();
    expect([await offeredTo(agent), await seatsOn(agent)]).toEqual([[], 0]);
    hub.clock.advance(1);
    await review();
    expect(await offeredTo(agent)).toEqual([task.id]);
  });

  it('is listed behind what could start sooner, whatever its priority', async () => {
    const { command, fill, named } = await onePlace();
    await fill();
    const title = named('timed');
    const late = await command({ title, priority: 'high', notBefore: hub.clock.in(9 * HOUR_MS) });
    const soon = await command({ title, notBefore: hub.clock.in(8 * HOUR_MS) });
    const next = await command({ title });
    expect(idsOf((await hub.owner.tasks({ order: 'line', search: title })).tasks)).toEqual(idsOf([next, soon, late]));
  });

  it('does not put off a refusal', async () => {
    const { agent, prompt } = await onePlace();
    const refusal = await refusalOf(
      prompt({ machine: agent.name, model: 'gpt-5.5', notBefore: hub.clock.in(HOUR_MS) }),
    );
    expect(refusal).toMatchObject({ code: 'cannot_run', detail: expect.stringContaining('does not have codex') });
  });
});

describe('the lookahead', () => {
  it('takes a batch or a chain whole, and books only what could start soon', async () => {
    const { agent, cwd, prompt } = await onePlace();
    const { tasks } = await hub.owner.submitBatch({ parts: Array(6).fill({ cwd, prompt: 'Fix it' }) });
    const after = await prompt({ after: [tasks[0].id] });
    expect([await offeredTo(agent), await seatsOn(agent)]).toEqual([idsOf([...tasks, after]), 3]);
    await agent.start(tasks[5]);
    expect(await seatsOn(agent)).toBe(4);
  });

  it('is that of one place, until a machine that has come back says how many it has', async () => {
    const { agent, command, review } = await onePlace();
    await agent.disconnect();
    const waiting = await several(6, () => command());
    await agent.report();
    await review();
    expect(await offeredTo(agent)).toEqual(idsOf(waiting.slice(0, 3)));
    await agent.tellCapacity(2);
    await eventually(async () => expect((await read(waiting[4])).machine).toBe(agent.name));
    expect(await offeredTo(agent)).toEqual(idsOf(waiting.slice(3, 5)));
  });

  it('is not used up by a task that waits for a conflict, which gives its seat back', async () => {
    const { agent, prompt } = await onePlace();
    const tasks = await several(5, () => prompt());
    await agent.start(tasks[0]);
    await agent.queue(tasks[1], { reason: 'conflict', words: 'Both change a.ts', canStartNow: false });
    expect([await offeredTo(agent), await seatsOn(agent)]).toEqual([[tasks[3].id], 3]);
  });

  it('goes to another account while the best one is busy, and stops when all are', async () => {
    const { machine, prompt, named } = workshop(hub);
    await machine('big', { atOnce: 20, accounts: { best: 0, lesser: 60 } });
    const tasks = await several(17, () => prompt({ estimate: { minutes: 0.1 } }));
    const accounts = tasks.map(({ accountChoice }) => accountChoice?.account);
    expect(accounts.slice(0, 12)).toEqual([...Array(6).fill(named('best')), ...Array(6).fill(named('lesser'))]);
    expect(tasks[16].waiting.reason).toBe('room');
  });

  it('is passed by Start now, which the machine then judges', async () => {
    const { agent, command, fill } = await onePlace();
    await fill();
    const [, hurried] = await several(2, () => command());
    agent.answer('task.start-now', () => {
      void agent.start(hurried);
      return { refusal: null };
    });
    const asked = hub.owner.startNow(hurried.id);
    await eventually(async () => expect((await read(hurried)).machine).toBe(agent.name));
    await agent.queue(hurried);
    await asked;
    await eventually(async () => expect((await read(hurried)).status).toBe('running'));
  });

  it('says that Start now cannot help, once its machine has said so of every task that waits there', async () => {
    const { agent, command, fill, review } = await onePlace();
    const [, second, third] = await fill();
    const kept = await command();
    const waitingAfter = async (task, canStartNow) => {
      await agent.queue(task, { reason: 'room', words: 'Starts when the one working finishes', canStartNow });
      await review();
      return (await read(kept)).waiting;
    };
    const words = `In the line for a place on ${agent.name}`;
    expect(await waitingAfter(second, false)).toMatchObject({ words, canStartNow: true });
    expect(await waitingAfter(third, false)).toMatchObject({
      words: `${words}. Start now cannot help: ${agent.name} can start no more at present`,
      canStartNow: false,
    });
    expect(await waitingAfter(third, true)).toMatchObject({ words, canStartNow: true });
  });
});

describe('what a task shows', () => {
  it('is unheard, and since when, while its machine is; and stopping until that is confirmed', async () => {
    const { agent, command, review } = await onePlace();
    const task = await command();
    await agent.start(task);
    const since = hub.clock.in(0);
    await agent.disconnect();
    hub.clock.advance(MINUTE_MS);
    await review();
    expect(await read(task)).toMatchObject({ status: 'running', condition: { state: 'unheard', since } });
    expect((await hub.owner.previewRound()).totals.unheard).toBe(1);
    expect((await hub.owner.stopTask(task.id)).condition).toMatchObject({
      state: 'stopping',
      words: `Stops when ${agent.name} is heard from`,
    });
    await agent.connect();
    await review();
    expect((await read(task)).condition).toMatchObject({
      state: 'stopping',
      words: `Waiting for ${agent.name} to end it`,
      since: null,
    });
  });

  it('is silent while its harness is, and wakes its lead once', async () => {
    const { agent, prompt } = await onePlace();
    const lead = await newLead('listening');
    const task = await prompt({}, lead);
    const since = hub.clock.in(-HOUR_MS);
    for (let report = 0; report < 2; report++) await agent.start(task, { silentSince: since });
    expect((await read(task)).condition).toMatchObject({ state: 'silent', since });
    await agent.start(task);
    expect((await read(task)).condition.state).toBe('running');
    expect((await lead.wakes('me')).wakes.filter(({ taskId }) => taskId)).toMatchObject([{ kind: 'task-silent' }]);
  });

  it('keeps each attempt’s tokens and decision, with the rule that decided', async () => {
    const { machine, prompt, named } = workshop(hub);
    const here = await machine('here', { accounts: { first: 0, worst: 70 } });
    await machine('there', { accounts: { better: 30 } });
    const task = await prompt({ permission: 'read-only' });
    const tokens = { input: 10, cachedInput: 20, output: 30 };
    await here.end(task, 'limit', { tokens, limit: { resetsAt: hub.clock.in(HOUR_MS) } });
    await here.start(task);

    const because = `its earlier work and its session are on ${here.name}`;
    expect(taskDetailSchema.parse(await read(task))).toMatchObject({
      accountChoice: {
        account: named('worst'),
        reason: expect.stringContaining(`over ${named('better')}, since ${because}`),
      },
      attempts: [{ tokens, decidedBy: 'it is the best account for it' }, { decidedBy: because }],
    });
    expect((await hub.owner.placement(task.id, { attempt: 1 })).accountChoice.account).toBe(named('first'));
    expect((await hub.owner.placement(task.id)).decidedBy).toBe(because);
  });

  it('tries another account for a model that one refuses, and fails when none is left', async () => {
    const { agent, prompt } = await onePlace({ accounts: { one: 10, two: 20 } });
    const task = await prompt({ model: 'opus-9' });
    const refused = { setAside: 'model', limit: { model: 'opus-9' }, reason: 'No such model' };
    await agent.end(task, 'failed', refused);
    expect((await read(task)).status).toBe('queued');
    await agent.end(task, 'failed', refused);
    expect(await read(task)).toMatchObject({ status: 'failed', reason: 'No such model' });
  });

  it('is announced when its session gets another lead', async () => {
    const { agent, prompt } = await onePlace({ atOnce: 4 });
    const parent = await prompt();
    const session = async () => {
      await agent.start(parent);
      const { attemptId } = agent.assigned(parent);
      return agent.lead({ sessionId: attemptId, attemptId });
    };
    const child = await prompt({}, (await session()).client);
    await agent.end(parent, 'slowed');
    const { events } = await hub.subscribe();
    const { id } = await session();
    await eventually(() =>
      expect(events('task.updated').at(-1)).toMatchObject({ id: child.id, lead: { id }, revision: child.revision + 1 }),
    );
  });
});

describe('a round', () => {
  it('has stopped and skipped tasks under their own names, and no hand-on for a task that waits out a limit', async () => {
    const { agent, command, prompt, named } = await onePlace({ accounts: { first: 10, second: 40 }, atOnce: 4 });
    const since = hub.clock.in(0);
    hub.clock.advance(1000);
    const [waits, moves] = [await prompt({ account: named('first') }), await prompt()];
    for (const task of [waits, moves]) await agent.end(task, 'limit', { limit: { resetsAt: hub.clock.in(HOUR_MS) } });
    const stopped = await command({ notBefore: hub.clock.in(HOUR_MS) });
    const skipped = await command({ after: [stopped.id] });
    await hub.owner.stopTask(stopped.id);

    const round = await hub.owner.previewRound({ since });
    expect(round).toMatchObject({
      stopped: [{ id: stopped.id }],
      skipped: [{ id: skipped.id }],
      handedOn: [{ id: moves.id }],
      failed: [],
    });
    expect(round.totals).toMatchObject({ stopped: 1, skipped: 1, handedOn: 1, failed: 0 });
    expect((await read(waits)).condition.state).toBe('waiting');
  });
});

describe('search', () => {
  it('finds every word in the id, title or reason, takes % as text, and counts past a page', async () => {
    const { agent, command, named } = await onePlace({ atOnce: 4 });
    const word = named('Needle');
    const [failed, done] = await several(3, (index) => command({ title: `${word} ${['100%', '1000', 'x'][index]}` }));
    await agent.end(failed, 'failed', { reason: 'Disk on fire' });
    await agent.end(done);
    const found = async (search, more = {}) => idsOf((await hub.owner.tasks({ search, ...more })).tasks);
    expect(await found(`FIRE ${word.toLowerCase()}`)).toEqual([failed.id]);
    expect(await found(`${word} 100%`)).toEqual([failed.id]);
    expect(await found(done.id)).toEqual([done.id]);
    expect(await found(word, { status: 'unsuccessful' })).toEqual([failed.id]);
    expect(taskCountsSchema.parse(await hub.owner.taskCounts({ search: word }))).toMatchObject({
      counts: { failed: 1, done: 1, queued: 1, lost: 0 },
      total: 3,
    });
    expect((await (await newLead('stranger')).taskCounts({ search: word })).total).toBe(0);
  });
});
