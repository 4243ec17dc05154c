import { simulatedWindow } from '@leeway/simulation';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
let laptop: FleetMachine;

const account = async (wanted) =>
  (await fleet.hub.client.workerAccounts()).accounts.find(({ name }) => name === wanted);
const lastLaunch = () => fleet.vendor.calls('interactive').at(-1)!;
const windows = (week) => [simulatedWindow('session', 5, 4), simulatedWindow('week', week, 84)];

beforeAll(async () => {
  fleet.addAccount('personal', { windows: windows(30) });
  fleet.addAccount('work', { windows: windows(5) });
  fleet.addAccount('side');
  await fleet.addHub();
  laptop = await fleet.addMachine('laptop', { accounts: { default: 'personal', work: 'work' } });
});
afterAll(() => fleet.stop());

describe('on a machine that joined a hub', () => {
  it('a refusal gives the fix, and the machine may drain only itself', async () => {
    expect((await laptop.cli(['policy', 'work', '--keep-back', '20'])).stderr).toContain('run leeway login');
    expect(await laptop.output(['machines', 'drain'])).toContain('Draining laptop');
    expect((await laptop.cli(['launch', 'claude'])).code).toBe(0);
    await laptop.output(['machines', 'resume', 'laptop']);

    await fleet.hub.client.join({ key: (await fleet.hub.client.createJoinKey()).key, name: 'other' });
    const asLaptop = fleet.hub.clientFor(laptop.link.token);
    await expect(asLaptop.changeMachine('other', { draining: true })).rejects.toThrow('only itself');
  });

  it('a single-use key makes the person the owner, and never their sessions', async () => {
    const { key } = await fleet.hub.json(['login']);
    await laptop.output(['login', key]);
    expect(statSync(laptop.paths.login).mode & 0o777).toBe(0o600);
    await expect(fleet.hub.clientFor(laptop.link.token).logIn(key)).rejects.toMatchObject({
      problem: { code: 'invalid_key' },
    });

    const rename = (env) => laptop.cli(['accounts', 'rename', 'personal', 'mine'], { env });
    for (const variable of ['CLAUDECODE', 'CODEX_THREAD_ID', 'LEEWAY_SESSION_ID']) {
      expect((await rename({ [variable]: '1' })).stderr).toContain('yours is of kind lead');
    }
    expect((await rename({})).stdout).toContain('now called mine');

    const { token } = JSON.parse(readFileSync(laptop.paths.login, 'utf8'));
    await laptop.output(['logout']);
    await expect(fleet.hub.clientFor(token).whoAmI()).rejects.toMatchObject({ problem: { code: 'unauthorized' } });
  });

  it("allow sets the machine's limits, and takes them away", async () => {
    expect(await laptop.output(['allow', '--max-tasks', '3', '--memory', '8G'])).toContain('3 tasks at once · 8 GiB');
    expect((await laptop.json(['allow', '--max-tasks', 'auto'])).limits).toEqual({ memoryMiB: 8192 });
  });
});

describe('the status line', () => {
  const draw = (sessionId, week) => {
    const resets_at = fleet.vendor.account('work').windows[1].resetsAtMs / 1000;
    const stdin = JSON.stringify({
      session_id: sessionId,
      rate_limits: { seven_day: { used_percentage: week, resets_at } },
    });
    return laptop.output(['statusline'], { stdin, env: { CLAUDE_CONFIG_DIR: laptop.profileFolder('claude', 'work') } });
  };
  const weekAtHub = async () => (await account('work')).usage.windows.find(({ id }) => id === 'week').usedPercent;

  it("passes a session's figures to the fleet, but not an idle session's older ones", async () => {
    expect(await draw('busy', 9)).toMatch(/^work · .*week 9%/);
    await eventually(async () => expect(await weekAtHub()).toBe(9));
    await draw('idle', 6);
    // Answered once the hub has all that the agent knows.
    await laptop.output(['allow', '--commands']);
    expect(await weekAtHub()).toBe(9);
  });

  it('answers with the agent frozen', async () => {
    laptop.process.child.kill('SIGSTOP');
    const line = await draw('busy', 10).finally(() => laptop.process.child.kill('SIGCONT'));
    expect(line).toMatch(/^work · .*week 10%/);
  });
});

it("adds an account through the vendor's sign-in, sharing settings and no credential", async () => {
  const standard = laptop.profileFolder('claude', 'default');
  mkdirSync(join(standard, 'skills'));
  writeFileSync(
    join(standard, 'settings.json'),
    JSON.stringify({ model: 'opus', apiKeyHelper: 'x', env: { ANTHROPIC_API_KEY: 'made-up', A: '1' } }),
  );
  // Stands in for the browser: it signs in to `side`, unless told to give up.
  const staged = fleet.addHome('staged').signIn('side');
  const program = join(laptop.folder, 'bin/claude');
  renameSync(program, `${program}-itself`);
  const signIn = `case "$*" in 'auth login') exec cp -R ${staged}/. "$CLAUDE_CONFIG_DIR";; 'auth login --give-up') exit 1;; esac`;
  writeFileSync(program, `#!/bin/sh\n${signIn}\nexec ${program}-itself "$@"\n`, { mode: 0o755 });
  const folder = laptop.profileFolder('claude', 'side');

  expect((await laptop.cli(['accounts', 'add', 'claude', 'side', '--share', '--', '--give-up'])).code).toBe(1);
  expect([existsSync(folder), readdirSync(standard).includes('skills')]).toEqual([false, true]);
  expect(await laptop.output(['accounts', 'add', 'claude', 'side', '--share'])).toContain('Added side');
  expect(JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'))).toEqual({ model: 'opus', env: { A: '1' } });
  expect(readlinkSync(join(folder, 'skills'))).toBe(join(standard, 'skills'));
  expect(await account('side')).toMatchObject({ usable: true, email: expect.stringMatching(/^side@/) });
  await fleet.hub.client.hold('side');
});

it('has a doctor that notices a profile without set-up', async () => {
  const findings = async () => JSON.parse((await laptop.cli(['doctor', '--json'])).stdout).findings;
  const finding = (level, words) => expect.objectContaining({ level, words: expect.stringContaining(words) });
  expect(await findings()).toContainEqual(finding('warning', 'Profile side is not set up'));
  await laptop.output(['setup', 'claude', '--profile', 'side', '--yes']);
  expect(await findings()).toContainEqual(finding('ok', 'Profile side is set up'));
});

describe('launch', () => {
  it('uses what the owner kept back only when no other account will do', async () => {
    const { client } = fleet.hub;
    await client.changePolicy('work', { keepBackPercent: 99 });
    await laptop.output(['launch', 'claude']);
    expect(lastLaunch().account).toBe('personal');

    await client.changePolicy('mine', { keepBackPercent: 99 });
    await expect(client.hire({})).rejects.toMatchObject({ problem: { code: 'no_eligible_account' } });
    expect((await laptop.cli(['launch', 'claude'])).stderr).toMatch(/Using work.*using what you kept back/);
  });

  it("chooses here with the hub down, says so, and keeps the owner's fences and holds", async () => {
    await fleet.hub.client.changePolicy('work', { keepBackPercent: 0, folders: ['/elsewhere'] });
    await eventually(() => expect(readFileSync(laptop.paths.view, 'utf8')).toContain('/elsewhere'));
    await fleet.hub.kill();
    expect((await laptop.cli(['launch', 'claude'])).stderr).toMatch(
      /Choosing among this machine's accounts[^]*Using mine/,
    );
    await laptop.kill();
    expect((await laptop.cli(['launch', 'claude'])).stderr).toMatch(/agent is not running[^]*Using mine/);
    expect(lastLaunch().account).toBe('personal');
  });
});
