import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { eventually } from '../support/eventually.js';
import { LEEWAY } from '../support/fleet-process.js';
import { Fleet } from '../support/fleet.js';
import { hoursFromNow, startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';

const fleet = new Fleet();
const sessions: ChildProcess[] = [];
let vendors: Vendors;
let machine;

beforeAll(async () => {
  vendors = await startVendors();
  await fleet.addHub();
  const profiles = (['claude', 'codex'] as const).flatMap((harness) => [
    ['lead', vendors.account(harness, `${harness}-lead`, { weekPercent: 84, weekResetsAt: hoursFromNow(113) })],
    ['spare', vendors.account(harness, `${harness}-spare`)],
  ]);
  machine = await addRealMachine(fleet, vendors, 'laptop', profiles, { maxPermission: 'full' });
});

afterAll(async () => {
  for (const session of sessions) session.stdin.end();
  await fleet.stop();
  vendors.stop();
});

/** A real CLI that stays up between turns, spoken to in JSON lines. */
function startSession(program: string, args: string[], env: object) {
  const child = spawn(program, args, {
    cwd: fleet.workFolder,
    env: { ...machine.env, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  sessions.push(child);
  const lines = [];
  createInterface({ input: child.stdout }).on('line', (line) => lines.push(JSON.parse(line)));
  return {
    lines,
    end: () => (child.stdin.end(), once(child, 'exit')),
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    hears: (test) => eventually(() => lines.find(test) ?? expect(lines).toBe('with the awaited line')),
  };
}

/** The model looks at the accounts, delegates with all the permission it can get, and ends its turn. */
function scriptLead(marker: string, harness: string) {
  const leeway = (tool, input) => ({ mcp: { server: 'leeway', tool, input } });
  const parts = [{ prompt: 'Explain the build', title: `For ${harness}`, harness, permission: 'full' }];
  vendors.model.script(marker, leeway('worker_accounts', {}), leeway('delegate', { parts }), { say: 'Delegated' });
}

async function expectDelegatedThenWoken(marker: string, harness: string) {
  const { client } = fleet.hub;
  const heard = () => vendors.model.requestsWith(marker).at(-1).body;
  expect(heard()).toContain('sparePerDay');
  const task = await eventually(async () => {
    const task = (await client.tasks()).tasks.find(({ title }) => title === `For ${harness}`);
    expect(task).toMatchObject({
      status: 'done',
      lead: { name: `${harness} in work` },
      accountChoice: { account: 'spare' },
    });
    return task;
  });
  await eventually(() => expect(heard()).toContain(`(${task.id}) is done`));

  await client.changeSettings({ usage: { runOutWarningHours: 12 } });
  await client.runRound();
  const warning = (await client.wakes(task.lead.id)).wakes.find(({ kind }) => kind === 'run-out');
  await eventually(() => expect(heard()).toContain(JSON.stringify(`Leeway: ${warning.text}`).slice(1, 60)));
}

beforeEach(() => fleet.hub.client.changeSettings({ usage: { runOutWarningHours: 1000 } }));

const CLAUDE_ARGS = ['-p', '--input-format=stream-json', '--output-format=stream-json', '--verbose'];

function startClaude(...args: string[]) {
  return startSession('claude', [...CLAUDE_ARGS, ...args], {
    CLAUDE_CONFIG_DIR: machine.profileFolder('claude', 'lead'),
  });
}

function say(session, content: string) {
  session.send({ type: 'user', message: { role: 'user', content } });
}

/** Resolves once the session has been woken by the end of the task that it delegated. */
async function delegateFrom(session, marker: string) {
  const title = marker.toUpperCase();
  const input = { parts: [{ prompt: 'Explain the build', title }] };
  vendors.model.script(marker, { mcp: { server: 'leeway', tool: 'delegate', input } }, { say: 'Delegated' });
  say(session, marker);
  const { id, lead } = await eventually(async () => {
    const { tasks } = await fleet.hub.client.tasks();
    return tasks.find((task) => task.title === title) ?? expect(tasks).toBe(`with ${title}`);
  });
  await eventually(() => expect(vendors.model.requestsWith(marker).at(-1).body).toContain(`(${id}) is done`));
  return { lead, sessionId: session.lines.findLast(({ type }) => type === 'assistant').session_id };
}

it('makes a real Claude Code session a lead, and wakes it while it is idle', async () => {
  await machine.output(['setup', 'claude', '--profile', 'lead']);
  scriptLead('lead-with-claude', 'claude');
  const session = startClaude();
  say(session, 'lead-with-claude');
  await session.hears(({ type }) => type === 'result');
  await expectDelegatedThenWoken('lead-with-claude', 'claude');
});

it('keeps a Claude Code session its lead when it is resumed, and when it is cleared', async () => {
  await machine.output(['setup', 'claude', '--profile', 'lead']);
  const first = startClaude();
  const { lead, sessionId } = await delegateFrom(first, 'before-resuming');
  await first.end();
  const resumed = startClaude('--resume', sessionId);
  expect((await delegateFrom(resumed, 'after-resuming')).lead).toEqual(lead);
  say(resumed, '/clear');
  const cleared = await delegateFrom(resumed, 'after-clearing');
  expect(cleared.sessionId).not.toBe(sessionId);
  expect(cleared.lead).toEqual(lead);
});

it('makes a launched session one lead with one seat, until it ends', async () => {
  await machine.output(['setup', 'claude', '--profile', 'spare']);
  const launch = [LEEWAY, 'launch', 'claude', '--account', 'spare', '--', ...CLAUDE_ARGS];
  const session = startSession(process.execPath, launch, {});
  const { lead } = await delegateFrom(session, 'after-launching');
  const seats = async () => (await fleet.hub.client.leads()).leads.find(({ id }) => id === lead.id).seats;
  expect(await seats()).toMatchObject([{ kind: 'hire' }]);
  await session.end();
  expect(await seats()).toEqual([]);
});

async function startThread(marker: string, sandbox: string) {
  const session = startSession('codex', ['app-server'], { CODEX_HOME: machine.profileFolder('codex', 'lead') });
  session.send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } });
  await session.hears(({ id }) => id === 1);
  session.send({ method: 'initialized' });
  session.send({ id: 2, method: 'thread/start', params: { cwd: fleet.workFolder, sandbox, approvalPolicy: 'never' } });
  const { thread } = (await session.hears(({ id }) => id === 2)).result;
  await session.hears(({ params }) => params?.name === 'leeway' && params.status === 'ready');
  session.send({
    id: 3,
    method: 'turn/start',
    params: { threadId: thread.id, input: [{ type: 'text', text: marker }] },
  });
  await session.hears(({ method }) => method === 'turn/completed');
}

it('makes a real Codex thread a lead, and wakes it while it is idle', async () => {
  await machine.output(['setup', 'codex', '--profile', 'lead']);
  scriptLead('lead-with-codex', 'codex');
  await startThread('lead-with-codex', 'workspace-write');
  await expectDelegatedThenWoken('lead-with-codex', 'codex');
});

it.each(['read-only', 'workspace-write', 'danger-full-access'])(
  "gives a %s thread's worker that sandbox, though it asks for full permission",
  async (sandbox) => {
    await machine.output(['setup', 'codex', '--profile', 'lead']);
    const parts = [{ prompt: `worker-under-${sandbox}`, harness: 'codex', permission: 'full' }];
    vendors.model.script(
      `lead-in-${sandbox}`,
      { mcp: { server: 'leeway', tool: 'delegate', input: { parts } } },
      { say: 'Delegated' },
    );
    await startThread(`lead-in-${sandbox}`, sandbox);
    await eventually(() => {
      const worker = vendors.model
        .requestsWith(`worker-under-${sandbox}`)
        .find(({ account }) => account.name === 'codex-spare');
      expect(/`sandbox_mode` is `([\w-]+)`/.exec(worker.body)[1]).toBe(sandbox);
    });
  },
);
