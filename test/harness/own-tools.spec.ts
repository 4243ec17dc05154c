// With Leeway set up, stopped, broken or removed, the owner's own claude and codex work as before.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { LEEWAY } from '../support/fleet-process.js';
import { Fleet } from '../support/fleet.js';
import { scratchFolder } from '../support/scratch.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';
import { Terminal, trustFolder } from './terminal.fixture.js';

const fleet = new Fleet();
let vendors: Vendors;
let machine;
let place;

beforeAll(async () => {
  vendors = await startVendors();
  vendors.model.script('own-question', { say: 'own-answer' });
  // The mock takes a request from Codex's terminal for a question, as it lists its tools elsewhere.
  vendors.model.answer = 'own-answer';
  await fleet.addHub();
  const harnesses = ['claude', 'codex'] as const;
  const profiles = harnesses.map((harness) => ['own', vendors.account(harness, `${harness}-own`)]);
  machine = await addRealMachine(fleet, vendors, 'laptop', profiles);
  const [CLAUDE_CONFIG_DIR, CODEX_HOME] = harnesses.map((harness) => machine.profileFolder(harness, 'own'));
  place = { cwd: fleet.workFolder, env: { ...machine.env, CLAUDE_CONFIG_DIR, CODEX_HOME } };
  const statusLine = { type: 'command', command: 'echo own-status' };
  writeFileSync(join(CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ statusLine }));
  for (const harness of harnesses) {
    trustFolder(harness, machine.profileFolder(harness, 'own'), fleet.workFolder);
    await machine.output(['setup', harness, '--profile', 'own']);
  }
});

afterAll(async () => {
  await fleet.stop();
  vendors.stop();
});

async function run([program, ...args]: string[], { env = {}, input = '' } = {}) {
  const child = spawn(program, args, { ...place, env: { ...place.env, ...env } });
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr, pid: child.pid };
}

async function expectHeadlessToWork() {
  const before = vendors.model.requests.length;
  const [claude, codex] = await Promise.all([
    run(['claude', '-p', 'own-question']),
    run(['codex', 'exec', '--skip-git-repo-check', 'own-question']),
  ]);
  expect(claude).toMatchObject({ code: 0, stdout: 'own-answer\n', stderr: '' });
  expect(codex).toMatchObject({ code: 0, stdout: 'own-answer\n' });
  expect(vendors.model.requests.slice(before)).toHaveLength(2);
}

async function expectInteractiveToWork() {
  // With no model named, Codex first offers a newer one.
  const converse = async (command: string[], ready: RegExp) => {
    const terminal = new Terminal(place.env, place.cwd);
    try {
      terminal.run(...command);
      await terminal.shows(ready);
      await terminal.say('own-question', () => /[●•] own-answer/.test(terminal.screen));
      expect(terminal.screen).not.toMatch(/hook (failed|error|feedback)/i);
      await terminal.say('/exit', () => /ended 1: \d/.test(terminal.screen));
      expect(await terminal.endsSanely()).toBe(0);
    } finally {
      terminal.close();
    }
  };
  await Promise.all([
    converse(['claude'], /own-status/),
    converse(['codex', '--model', 'gpt-6-sol'], /gpt-6-sol.* · /i),
  ]);
}

/** Changes what setup wrote for the length of a check. */
async function withSetupEdited(edit: (text: string) => string, check: () => Promise<void>) {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = place.env;
  const files = [
    join(CLAUDE_CONFIG_DIR, 'settings.json'),
    join(CLAUDE_CONFIG_DIR, '.claude.json'),
    join(CODEX_HOME, 'config.toml'),
  ];
  const texts = files.map((file) => readFileSync(file, 'utf8'));
  expect(texts.map(edit)).not.toEqual(texts);
  files.forEach((file, index) => writeFileSync(file, edit(texts[index])));
  await check().finally(() => files.forEach((file, index) => writeFileSync(file, texts[index])));
}

it('leaves scripts alone, and makes no lead of them', async () => {
  await expectHeadlessToWork();
  expect((await fleet.hub.client.leads()).leads).toEqual([]);
});

it("leaves alone a claude -p that inherits an editor's variables", async () => {
  const env = { CLAUDE_CODE_ENTRYPOINT: 'claude-vscode', CLAUDECODE: '1' };
  expect(await run(['claude', '-p', 'own-question'], { env })).toMatchObject({ code: 0, stdout: 'own-answer\n' });
});

it('leaves no hook waiting in a streamed session that has not used Leeway', async () => {
  const input = `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'own-question' } })}\n`;
  const flags = ['--input-format=stream-json', '--output-format=stream-json', '--verbose'];
  const { stdout, pid } = await run(['claude', '-p', ...flags], { input });
  expect(stdout).toContain('own-answer');
  // A hook that listens makes this folder, and holds the session up for 30 seconds as it ends.
  expect(existsSync(join(machine.paths.agentFolder, 'listeners', String(pid)))).toBe(false);
});

it('leaves scripts alone where 0.1.0 wrote the hook', async () => {
  const hook = {
    type: 'command',
    command: process.execPath,
    args: [LEEWAY, 'hook', 'wake'],
    asyncRewake: true,
    timeout: 604_800,
  };
  const released = JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }], Stop: [{ hooks: [hook] }] } });
  await withSetupEdited((text) => (text.includes('asyncRewake') ? released : text), expectHeadlessToWork);
});

it.each([
  ['Leeway is deleted', () => [LEEWAY, '/gone/leeway.js']],
  ['Node has gone', () => [process.execPath, '/gone/node']],
  [
    'Leeway fails with the status that means a wake',
    () => {
      const broken = join(scratchFolder(), 'leeway.js');
      writeFileSync(broken, 'console.error("broken"); process.exit(2);');
      return [LEEWAY, broken];
    },
  ],
])('works when %s', async (_, replacement) => {
  const [path, inItsPlace] = replacement();
  await withSetupEdited(
    (text) => text.replaceAll(path, inItsPlace),
    async () => {
      await expectHeadlessToWork();
      await expectInteractiveToWork();
    },
  );
});

it('works when the agent and the hub are frozen', async () => {
  const frozen = [machine.process.child, fleet.hub.process.child];
  for (const child of frozen) child.kill('SIGSTOP');
  try {
    await expectHeadlessToWork();
    await expectInteractiveToWork();
  } finally {
    for (const child of frozen) child.kill('SIGCONT');
  }
});

it('works when the hub is down, and then the agent too', async () => {
  await fleet.hub.kill();
  await expectHeadlessToWork();
  await machine.kill();
  await expectHeadlessToWork();
  await expectInteractiveToWork();
});

describe('an owner who always sets CLAUDE_CONFIG_DIR=~/.claude', () => {
  function homeOfSuchAnOwner(name: string) {
    const home = fleet.addHome(name, vendors.env);
    const folder = join(home.folder, '.claude');
    renameSync(vendors.signIn(home.folder, 'moved', vendors.account('claude', name)), folder);
    Object.assign(home.env, { CLAUDE_CONFIG_DIR: folder });
    home.configure({ passEnv: vendors.passEnv });
    return home;
  }

  async function expectUsable(home, email: string) {
    expect((await home.json(['usage', '--local'])).accounts).toMatchObject([{ usable: true, email }]);
  }

  it('gets the tools, and keeps the account', async () => {
    const home = homeOfSuchAnOwner('inside');
    await home.output(['setup', 'claude']);
    expect(existsSync(join(home.folder, '.claude.json'))).toBe(false);
    expect((await run(['claude', 'mcp', 'list'], { env: home.env })).stdout).toMatch(/leeway: .*leeway\.js mcp/);
    await expectUsable(home, 'inside@example.test');
  });

  it('has the account back although 0.1.0 left a state file beside the folder', async () => {
    const home = homeOfSuchAnOwner('spoilt');
    writeFileSync(join(home.folder, '.claude.json'), '{}');
    await expectUsable(home, 'spoilt@example.test');
  });
});
