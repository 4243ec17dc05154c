import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';
import { Terminal, trustFolder } from './terminal.fixture.js';

const fleet = new Fleet();
let vendors: Vendors;
let account;
let machine;
let terminal: Terminal;

beforeAll(async () => {
  vendors = await startVendors();
  await fleet.addHub();
  account = vendors.account('claude', 'lead');
  const profiles = [
    ['lead', account],
    ['spare', vendors.account('claude', 'spare')],
  ];
  machine = await addRealMachine(fleet, vendors, 'laptop', profiles);
  const CLAUDE_CONFIG_DIR = machine.profileFolder('claude', 'lead');
  trustFolder('claude', CLAUDE_CONFIG_DIR, fleet.workFolder);
  // A status line would tell the hub of the limit, and no task could then bring the newer reading.
  expect(await machine.output(['setup', 'claude', '--profile', 'lead', '--no-statusline'])).toContain(
    'need no approval',
  );
  terminal = new Terminal({ ...machine.env, CLAUDE_CONFIG_DIR }, fleet.workFolder);
  terminal.run('claude', '--permission-mode', 'default');
  await terminal.shows('❯');
});

afterAll(async () => {
  terminal?.close();
  await fleet.stop();
  vendors.stop();
});

const leeway = (tool: string, input: object) => ({ mcp: { server: 'leeway', tool, input } });
const say = (text: string) => terminal.say(text, () => vendors.model.requestsWith(text).length > 0);
const leadRequests = () => vendors.model.requests.filter((request) => request.account === account);

/** The lead delegates a task, whose worker answers when `finish` is called. */
async function delegate(title: string, answer = 'ok') {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const prompt = `worker-of-${title}`;
  const turn = [leeway('delegate', { parts: [{ prompt, title, account: 'spare' }] }), { say: `Delegated ${title}` }];
  // The lead's conversation quotes the prompt too, and the later script wins.
  vendors.model.script(prompt, () => finished.then(() => ({ say: answer })));
  vendors.model.script(`hand-out-${title}`, ...turn);
  await say(`hand-out-${title}`);
  await terminal.shows(`Delegated ${title}`);
  const { id, lead } = (await fleet.hub.client.tasks()).tasks.find((task) => task.title === title);
  const wake = async () => (await fleet.hub.client.wakes(lead.id)).wakes.find(({ taskId }) => taskId === id);
  return { id, wake, finish: () => (finish(), eventually(async () => expect(await wake()).toBeDefined())) };
}

it('lets a session delegate without asking for approval, and wakes it', async () => {
  const task = await delegate('first');
  await task.finish();
  await eventually(() => expect(leadRequests().at(-1).body).toContain(`(${task.id}) is done`));
});

it('gives a long result in pages that Claude Code shows whole', async () => {
  const task = await delegate('long', `${'0123456789'.repeat(5600)}THE-END`);
  await task.finish();
  await eventually(() => expect(leadRequests().at(-1).body).toContain(`(${task.id}) is done`));
  const nextPage = ({ body }) => {
    if (body.includes('THE-END')) return { say: 'Read it all' };
    const offset = Number([...body.matchAll(/nextOffset\\":(\d+)/g)].at(-1)?.[1] ?? 0);
    return leeway('task_result', { id: task.id, offset });
  };
  vendors.model.script('read-the-result', nextPage);
  await say('read-the-result');
  await terminal.shows('Read it all');
  expect(leadRequests().at(-1).body).not.toContain('persisted-output');
});

it('keeps wakes while turns fail at a limit, and hands them over once the account has room', async () => {
  const [early, late] = [await delegate('early'), await delegate('late')];
  account.sessionPercent = 100;
  await early.finish();
  await terminal.shows("You've hit your limit");
  const spent = leadRequests().length;
  await late.finish();
  await sleep(3000);
  expect((await late.wake()).readAt).toBeNull();
  expect(leadRequests()).toHaveLength(spent);

  account.sessionPercent = 2;
  vendors.model.script(`(${late.id}) is done`, { say: 'Heard of both' });
  await machine.output(['run', '--account', 'lead', 'Bring a new reading']);
  await terminal.shows('Heard of both');
  const { body } = vendors.model.requestsWith(`(${late.id}) is done`).at(-1);
  const wakes = await Promise.all([early.wake(), late.wake()]);
  expect(body).toContain(JSON.stringify(wakes.map(({ text }) => `Leeway: ${text}`).join('\n')).slice(1, -1));
});
