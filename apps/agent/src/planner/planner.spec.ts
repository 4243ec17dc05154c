import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { DAY_MS, type Work } from '@leeway/protocol';
import { simulatedWindow } from '@leeway/simulation';
import { AccountsService } from '../accounts/accounts.service.js';
import { idOf, prompt, shell, TestAgent } from '../agent.fixture.js';
import { Planner } from './planner.js';

const heavy = { weight: 'heavy', uses: ['cpu'], minutes: 12 };
const PLAN = JSON.stringify({
  parts: [
    { index: 0, ...heavy },
    { index: 1, ...heavy, after: [0] },
  ],
});

let agent: TestAgent;
let reply: string | null;
let asked: { endpoint: string; model: string; text: string }[];

const server = createServer(async (request, response) => {
  const { model, messages } = (await json(request)) as { model: string; messages: { content: string }[] };
  asked.push({ endpoint: request.url!.split('/')[1], model, text: messages.at(-1)!.content });
  if (reply === null) return;
  const usage = { prompt_tokens: 600_000, completion_tokens: 0 };
  const chunk = { choices: [{ delta: { content: reply }, finish_reason: 'stop' }], usage };
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
});

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close().closeAllConnections());
beforeEach(() => {
  [agent, reply, asked] = [new TestAgent(), PLAN, []];
});
afterEach(() => agent.close());

async function start(planner = {}) {
  const endpoint = (name: string, more = {}) => ({
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${name}`,
    model: 'large',
    local: false,
    ...more,
  });
  const paid = endpoint('paid', { prices: { input: 1, output: 5 }, monthlyBudget: 1 });
  const endpoints = {
    own: endpoint('own', { plannerModel: 'small' }),
    other: endpoint('other'),
    here: endpoint('here', { local: true }),
    paid,
  };
  agent.configure({ planner, endpoints });
  await agent.start();
}

const on = (endpoint: string, text = 'Fix it'): Work => ({ kind: 'endpoint', endpoint, model: null, prompt: text });

function plan(works: Work[], { enabled = true, isPrivate = false, ...more } = {}) {
  const batch = works.map((work, index) =>
    agent.assignment(`part${index}`, { work, lead: { id: 'lead', private: isPrivate }, ...more }),
  );
  return agent.running!.app.get(Planner).planWork(batch, enabled);
}

it('asks once for a batch, on the small model, showing only the prompts’ titles and instructions', async () => {
  await start();
  const batch = [shell('deploy --key=secret'), on('own', 'First'), on('own', 'Second')];
  const [answer, again] = await Promise.all([plan(batch), plan(batch)]);

  expect(answer).toMatchObject([
    { taskId: 'task-part1', estimate: { weight: 'heavy', by: 'planner' }, after: [] },
    { taskId: 'task-part2', after: [{ taskId: 'task-part1', title: 'part1' }] },
  ]);
  expect(again).toEqual(answer);
  const parts = [
    { index: 0, title: 'part1', instructions: 'First' },
    { index: 1, title: 'part2', instructions: 'Second' },
  ];
  expect(asked).toEqual([{ endpoint: 'own', model: 'small', text: `<parts>\n${JSON.stringify(parts)}\n</parts>` }]);
});

it('remembers 200 batches', async () => {
  await start();
  for (let batch = 0; batch <= 200; batch++) await plan([on('own', `Batch ${batch}`)]);
  await plan([on('own', 'Batch 1')]);
  expect(asked).toHaveLength(201);
  await plan([on('own', 'Batch 0')]);
  expect(asked).toHaveLength(202);
});

it('gives up after eight seconds, and remembers neither that nor a useless answer', async () => {
  await start();
  reply = null;
  const arrived = once(server, 'request');
  const slow = plan([on('own')]);
  await arrived;
  await agent.clock.advance(8000);
  expect(await slow).toBeNull();

  reply = 'Sorry, no.';
  expect(await plan([on('own')])).toBeNull();
  reply = PLAN;
  expect(await plan([on('own')])).toHaveLength(1);
});

it('asks at most two questions at once', async () => {
  await start();
  const plans = await Promise.all(['a', 'b', 'c'].map((text) => plan([on('own', text)])));
  expect(plans.map(Boolean)).toEqual([true, true, false]);
});

it('asks nothing about plain commands, when either switch is off, or while memory is short', async () => {
  await start({ endpoint: 'here' });
  expect([await plan([shell('make')]), await plan([on('own')], { enabled: false })]).toEqual([null, null]);
  agent.sample.availableMiB = 100;
  await agent.advanceUntil(() => expect(agent.hub.reports.at(-1)?.load?.heldBy).toBe('memory'));
  expect(await plan([on('own')])).toBeNull();

  await agent.stop();
  agent.sample.availableMiB = 12_000;
  await start({ enabled: false });
  expect(await plan([on('own')])).toBeNull();
  expect(asked).toEqual([]);
});

it.each([
  ['other', false, ['own'], ['other']],
  ['other', true, ['own'], ['own']],
  ['here', true, ['own'], ['here']],
  [undefined, true, ['own', 'other'], []],
])(
  'with the planner on %s, a batch (private: %s) for %j is shown to %j',
  async (endpoint, isPrivate, providers, shownTo) => {
    await start({ endpoint });
    await plan(
      providers.map((name) => on(name)),
      { isPrivate },
    );
    expect(asked.map(({ endpoint }) => endpoint)).toEqual(shownTo);
  },
);

it('keeps a task private after its lead is removed', async () => {
  await start({ endpoint: 'other' });
  await plan([on('own')], { lead: null, private: true });
  expect(asked.map(({ endpoint }) => endpoint)).toEqual(['own']);
});

it.each([
  ['other', []],
  ['here', ['here']],
])('with the planner on %s, work in an exclusive folder is shown to %j', async (endpoint, shownTo) => {
  await start({ endpoint });
  await plan([prompt('employer', 'Fix it')], {
    fences: [{ accountId: idOf('employer'), accountName: 'employer', folders: [agent.work], exclusive: true }],
  });
  expect(asked.map(({ endpoint }) => endpoint)).toEqual(shownTo);
});

it('leaves a paid endpoint alone past its budget, through a restart, until the next month', async () => {
  await start();
  for (const text of ['a', 'b']) expect(await plan([on('paid', text)])).not.toBeNull();
  await agent.stop();
  await start();
  expect(await plan([on('paid', 'c')])).toBeNull();
  agent.clock.sleep(32 * DAY_MS);
  expect(await plan([on('paid', 'c')])).not.toBeNull();
});

it('asks a harness on the task’s own account, unless a window is at 80%', async () => {
  for (const [name, percent] of [
    ['spare', 79],
    ['spent', 80],
  ] as const) {
    agent.vendor.add({ name, harness: 'claude', plan: 'max_5x', windows: [simulatedWindow('week', percent, 84)] });
    agent.machine.signIn(name);
  }
  await start();
  const accounts = agent.running!.app.get(AccountsService);
  await agent.advanceUntil(() => expect(accounts.list().filter(({ report }) => report.usage)).toHaveLength(2));

  expect(await plan([prompt('spent', 'Fix a.ts')])).toBeNull();
  // A start on a busy machine can take the whole eight seconds, and a failure is asked again.
  await agent.advanceUntil(async () =>
    expect(await plan([prompt('spare', 'Fix a.ts')])).toMatchObject([{ estimate: { by: 'planner' } }]),
  );
  expect(new Set(agent.vendor.calls('question').map(({ account }) => account))).toEqual(new Set(['spare']));
});
