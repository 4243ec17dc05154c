import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';
import { childOf, Terminal } from './terminal.fixture.js';

const fleet = new Fleet();
const accounts = {};
let vendors: Vendors;
let machine;

const HARNESSES = {
  claude: {
    ready: /shift\+tab to cycle/,
    latest: ['--continue'],
    decline: 's',
    transcripts: 'projects',
    refusal: { type: 'error', error: { type: 'invalid_request_error', message: 'Made-up foreign signature.' } },
    // As the owner would have answered, in the first profile alone.
    prepare(folder, isFirst) {
      const file = join(folder, '.claude.json');
      const projects = isFirst ? { [fleet.workFolder]: { hasTrustDialogAccepted: true } } : {};
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), projects }));
    },
  },
  codex: {
    ready: /Ask Codex to do anything[^]*GPT-5.5/i,
    latest: ['resume', '--last'],
    decline: 'q',
    transcripts: 'sessions',
    refusal: { error: { code: 'invalid_encrypted_content', message: 'Made-up foreign signature.' } },
    prepare(folder, isFirst) {
      const trust = isFirst ? `[projects."${fleet.workFolder}"]\ntrust_level = "trusted"\n` : '';
      appendFileSync(join(folder, 'config.toml'), `[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n${trust}`);
    },
  },
};

beforeAll(async () => {
  vendors = await startVendors();
  await fleet.addHub();
  execFileSync('git', ['init', '-q', fleet.workFolder], { env: vendors.env });
  // The emptier the week, the better the rank.
  const profiles = Object.keys(HARNESSES).flatMap((harness) =>
    ['one', 'two', 'three', 'four', 'fenced'].map((which, index) => {
      const name = `${harness}-${which}`;
      accounts[name] = vendors.account(harness, name, { weekPercent: which === 'fenced' ? 1 : 10 + 10 * index });
      return [name, accounts[name]];
    }),
  );
  machine = await addRealMachine(fleet, vendors, 'laptop', profiles);
  for (const [name, { harness }] of profiles)
    HARNESSES[harness].prepare(machine.profileFolder(harness, name), name.endsWith('one'));
  for (const harness of Object.keys(HARNESSES))
    await fleet.hub.client.changePolicy(`${harness}-fenced`, { folders: ['/elsewhere'] });
});

afterAll(async () => {
  await fleet.stop();
  vendors.stop();
});

describe.each(Object.keys(HARNESSES))('a launched %s session, in a profile that was never set up', (harness) => {
  const { ready, latest, decline, transcripts, refusal } = HARNESSES[harness];
  const [one, two, three] = ['one', 'two', 'three'].map((which) => `${harness}-${which}`);
  const sent = (name, text) => vendors.model.requestsWith(text).filter(({ account }) => account.name === name);
  const reaches = (name, text) =>
    eventually(() => sent(name, text).at(-1) ?? expect(terminal.screen).toBe(`sent to ${name}`));
  const say = (name, text) => terminal.say(text, () => sent(name, text).length > 0);
  const seats = async () => (await fleet.hub.client.hires()).hires.filter(({ kind }) => kind !== 'task');
  const transcriptIn = (name, words = `${harness} apples`) => {
    const folder = join(machine.profileFolder(harness, name), transcripts);
    const texts = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.jsonl'));
    return texts.map((path) => readFileSync(join(folder, path), 'utf8')).find((text) => text.includes(words));
  };
  let terminal: Terminal;
  let leadId: string;

  beforeAll(() => void (terminal = new Terminal(machine.env, fleet.workFolder)));
  afterAll(() => terminal.close());

  it('moves with one key at a limit, with its earlier turns, its lead and its wakes', async () => {
    const parts = [{ prompt: 'Count the pears', title: `For ${harness}`, harness, account: three }];
    let finishTask;
    const finished = new Promise((resolve) => (finishTask = resolve));
    vendors.model.script('Count the pears', () => finished.then(() => ({ say: 'Nine pears' })));
    const delegated = async () =>
      (await fleet.hub.client.tasks()).tasks.find(({ title }) => title === `For ${harness}`);
    // The latest script wins, and the task's prompt is in the lead's conversation too.
    // Codex takes a prompt before its MCP servers have started, so the model asks until the tool is there.
    vendors.model.script(`${harness} apples`, async () =>
      (await delegated())
        ? { say: 'Seven apples' }
        : sleep(300, { mcp: { server: 'leeway', tool: 'delegate', input: { parts } } }),
    );

    terminal.leeway('launch', harness);
    await terminal.shows(ready);
    await say(one, `Count the ${harness} apples`);
    await terminal.shows('Seven apples');
    [{ leadId }] = await seats();

    accounts[one].sessionPercent = 100;
    await say(one, 'Now the plums');
    await terminal.shows(`Go on with this conversation on ${two}`);
    expect(terminal.screen).toContain(`${one} has hit its limit, which lifts in`);
    await eventually(async () => {
      const spent = (await fleet.hub.client.workerAccounts()).accounts.find(({ name }) => name === one);
      expect(spent).toMatchObject({ eligible: false, headline: { kind: 'used-up' }, benches: [{ model: null }] });
    });
    const original = transcriptIn(one);
    expect(sent(two, 'apples')).toEqual([]);

    terminal.press('Enter');
    const { body } = await reaches(two, 'Go on where you left off');
    for (const earlier of [`Count the ${harness} apples`, 'Seven apples', 'Now the plums'])
      expect(body).toContain(earlier);
    expect(await seats()).toMatchObject([{ leadId, accountChoice: { accountName: two } }]);
    // Codex now and then holds back a prompt from its command line, so it must get this one through its queue.
    const command = readFileSync(`/proc/${childOf(terminal.pid)}/cmdline`, 'utf8');
    expect(command.includes('Go on where you left off')).toBe(harness === 'claude');

    finishTask();
    const task = await delegated();
    expect(task.lead.id).toBe(leadId);
    await reaches(two, `(${task.id}) is done`);
    expect(transcriptIn(one)).toBe(original);
  });

  it('cannot be resumed while it is open', async () => {
    const { code, stderr } = await machine.cli(['launch', harness, '--', ...latest]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('is open in another terminal')]);
  });

  it('leaves the terminal sane when it is terminated, and has its account read again', async () => {
    const reads = () => accounts[two].usageReads;
    const before = reads();
    process.kill(terminal.pid, 'SIGTERM');
    expect(await terminal.endsSanely()).toBe(143);
    expect(terminal.screen).toContain(`leeway launch ${harness} --`);
    expect(await seats()).toEqual([]);
    // Claude Code answers from its cache for a minute.
    if (harness === 'codex') await eventually(() => expect(reads()).toBeGreaterThan(before));
  });

  it('is found again in the profile that has it, and starts afresh where a vendor refuses it', async () => {
    accounts[three].refusal = { status: 400, json: refusal };
    terminal.leeway('launch', harness, '--auto-move', '--', ...latest);
    await terminal.shows(ready);
    await terminal.shows('Seven apples');
    expect(await seats()).toMatchObject([{ leadId, accountChoice: { accountName: two } }]);

    accounts[two].sessionPercent = 100;
    await say(two, 'Then the figs');
    expect((await reaches(three, 'Then the figs')).body).toContain('Now the plums');
    const { body } = await reaches(three, 'takes over from one that could not be resumed');
    accounts[three].refusal = undefined;
    expect(body).not.toContain('Then the figs');
    expect(readFileSync(/[^ "]+so-far\.md/.exec(body)[0], 'utf8')).toMatch(/apples[^]*Seven apples[^]*Then the figs/);
    expect(await seats()).toMatchObject([{ leadId, accountChoice: { accountName: three } }]);
    expect(vendors.model.requests.filter(({ account }) => account.name === `${harness}-fenced`)).toEqual([]);
  });

  it('leaves the terminal sane when the harness dies', async () => {
    await terminal.shows(ready);
    // Claude Code sends a first turn before it has written it down, and the next test lists this conversation.
    await eventually(() => expect(transcriptIn(three, 'takes over from one')).toBeDefined());
    // Codex's program is a script that starts the real one.
    const started = childOf(terminal.pid);
    process.kill(harness === 'codex' ? childOf(started) : started, 'SIGKILL');
    expect(await terminal.endsSanely()).toBe(137);
  });

  it(`is picked from a list, is offered another account when the first is gone, and stays on ${decline}`, async () => {
    await fleet.hub.client.changePolicy(`${harness}-fenced`, { folders: [] });
    terminal.leeway('launch', harness, '--account', three, '--', latest[0] === 'resume' ? 'resume' : '--resume');
    await terminal.shows(/1 .* in \S+-three: [^]*2 .* ago[^]*Resume which/);
    terminal.press('2');
    await terminal.shows('Then the figs');
    accounts[three].sessionPercent = 100;
    await say(three, 'Last the dates');
    await terminal.shows(`Go on with this conversation on ${harness}-fenced`);
    await fleet.hub.client.changePolicy(`${harness}-fenced`, { folders: ['/elsewhere'] });
    terminal.press('Enter');
    await terminal.shows(new RegExp(`fenced can no longer take over[^]*on ${harness}-four[^]*Stay on ${three}`));

    terminal.press(decline);
    if (decline === 's') {
      await terminal.shows(/Last the dates[^]*shift\+tab to cycle/);
      await terminal.say('/exit', () => terminal.screen.includes('ended'));
    }
    expect(await terminal.endsSanely()).toBe(0);
    expect([...sent(`${harness}-fenced`, 'dates'), ...sent(`${harness}-four`, 'dates')]).toEqual([]);
  });
});
