import { scripted, simulatedWindow } from '@leeway/simulation';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
let laptop: FleetMachine;
let studio: FleetMachine;

const ranking = ({ accounts }) =>
  accounts.map(({ harness, rank, email }) => `${harness} ${rank} ${email.split('@')[0]}`);
const seats = async () => (await fleet.hub.client.hires()).hires;

beforeAll(async () => {
  fleet.addAccount('work', { plan: 'max_20x', windows: [simulatedWindow('week', 84, 113.7146)] });
  fleet.addAccount('personal', { windows: [simulatedWindow('week', 1, 103.698)] });
  fleet.addAccount('team', { harness: 'codex', plan: 'pro', windows: [simulatedWindow('week', 18, 162.7935)] });
  await fleet.addHub();
  laptop = await fleet.addMachine('laptop', { accounts: { default: 'personal', work: 'work' } });
  studio = await fleet.addMachine('studio', { accounts: ['work', 'team'] });
});
afterAll(() => fleet.stop());

it('ranks accounts across machines, the same from REST, the CLI and a joined machine', async () => {
  const expected = ['claude 1 personal', 'claude 2 work', 'codex 1 team'];
  const { accounts } = await fleet.hub.client.workerAccounts();
  expect(ranking({ accounts })).toEqual(expected);
  expect(accounts[1].machines).toEqual(['laptop', 'studio']);
  expect(ranking(await fleet.hub.json(['usage']))).toEqual(expected);
  expect(ranking(await studio.json(['usage']))).toEqual(expected);
  expect(ranking(await fleet.hub.json(['usage', '--machine', 'studio']))).toEqual(['claude 1 work', 'codex 1 team']);
  expect(await fleet.hub.output(['usage'])).toMatch(
    / 2 {2}work {2}runs out in .*\n.*█ *.* 84% [^]*Next Codex hire: team/,
  );
});

it('ranks for one model, and names the machine that has no account for it', async () => {
  const ranked = await fleet.hub.json(['usage', '--model', 'opus']);
  expect(ranking(ranked)).toEqual(['claude 1 personal', 'claude 2 work']);
  const { key } = await fleet.hub.client.createJoinKey();
  const { id } = await fleet.hub.client.join({ key, name: 'bare' });
  const { stderr } = await fleet.hub.cli(['usage', '--model', 'opus', '--machine', 'bare']);
  await fleet.hub.client.removeMachine(id);
  expect(stderr).toBe('No account on bare runs opus.\n');
});

it('says which accounts it was too soon to read again', async () => {
  await fleet.hub.output(['usage', '--refresh']);
  expect((await fleet.hub.cli(['usage', '--refresh'])).stderr).toContain('team was not read again: its vendor can be');
});

it("starts the hub without the framework's commentary", () => {
  expect(fleet.hub.process.stderr).not.toMatch(/dependencies initialized|Mapped|subscribed to|Nest application/);
});

it('ranks one machine without a hub', async () => {
  const alone = fleet.addHome('alone');
  expect(await alone.output(['usage', '--local'])).toMatch(/looked in:[^]*\.claude[^]* demo\n$/);
  alone.signIn('work');
  expect(ranking(await alone.json(['usage', '--local']))).toEqual(['claude 1 work']);
});

it('colours the ranking on a terminal, unless NO_COLOR is set', async () => {
  const pretend = join(fleet.workFolder, 'terminal.cjs');
  const terminal = "{ isTTY: true, hasColors: require('node:tty').WriteStream.prototype.hasColors }";
  writeFileSync(pretend, `Object.assign(process.stdout, ${terminal});`);
  const env = { NODE_OPTIONS: `--require=${pretend}`, TERM: 'xterm-256color' };
  expect(await fleet.hub.output(['usage'], { env })).toContain('\x1b[');
  expect(await fleet.hub.output(['usage'], { env: { ...env, NO_COLOR: '1' } })).not.toContain('\x1b');
});

it('refuses a held account, and says how to release it', async () => {
  await fleet.hub.output(['hold', 'team', '--reason', 'For Friday']);
  expect(await fleet.hub.cli(['hire', '--account', 'team'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('leeway release'),
  });
  await fleet.hub.output(['release', 'team']);

  const hire = await fleet.hub.json(['hire', '--account', 'team']);
  expect(hire.accountChoice).toMatchObject({ machine: 'studio', profile: studio.profileFolder('codex', 'team') });
  await fleet.hub.output(['hire', '--end', hire.id]);
  expect(await seats()).toEqual([]);
});

describe('launch', () => {
  const lastLaunch = () => fleet.vendor.calls('interactive').at(-1)!;

  it('unsets the variable for the default profile, and holds a seat until the harness exits', async () => {
    const env = {
      CLAUDE_CONFIG_DIR: laptop.profileFolder('claude', 'work'),
      ANTHROPIC_API_KEY: 'made-up',
      EDITOR: 'vi',
    };
    const prompt = scripted('Hello', { gate: 'launch' });
    const launch = laptop.spawn(['launch', 'claude', '--', '--verbose', prompt], { env });
    await launch.says(/signed in as personal/);

    expect(lastLaunch().args.slice(-2)).toEqual(['--verbose', prompt]);
    expect(lastLaunch().env).toMatchObject({ EDITOR: 'vi' });
    expect(lastLaunch().env).not.toHaveProperty('CLAUDE_CONFIG_DIR');
    expect(lastLaunch().env).not.toHaveProperty('ANTHROPIC_API_KEY');
    expect(await seats()).toMatchObject([{ leadId: expect.any(String), accountChoice: { machine: 'laptop' } }]);
    fleet.vendor.openGate('launch');
    expect((await launch.finished).code).toBe(0);
    expect(await seats()).toEqual([]);
  });

  it("names any other profile, passes the model on, and exits with the harness's status", async () => {
    const { code } = await laptop.cli([
      'launch',
      'claude',
      '--account',
      'work',
      '--model',
      'opus',
      '--',
      scripted('Hello', { end: 'fail' }),
    ]);
    expect(code).toBe(1);
    expect(lastLaunch()).toMatchObject({
      account: 'work',
      env: { CLAUDE_CONFIG_DIR: laptop.profileFolder('claude', 'work') },
    });
    expect(lastLaunch().args.slice(-3, -1)).toEqual(['--model', 'opus']);
    expect(await seats()).toEqual([]);
  });
});

it('links a machine by the printed command, once, and drops it when it is removed', async () => {
  const [, words] = /leeway (join .*)/.exec(await fleet.hub.output(['link']))!;
  const [first, second] = [fleet.addHome('first'), fleet.addHome('second')];
  await first.output([...words.split(' '), '--name', 'first']);
  expect(statSync(first.paths.link).mode & 0o777).toBe(0o600);
  expect((await second.cli([...words.split(' '), '--name', 'second'])).code).toBe(1);
  expect(existsSync(second.paths.link)).toBe(false);

  await fleet.hub.output(['machines', 'remove', 'first']);
  expect((await first.cli(['doctor'])).stdout).toContain('no longer accepts this machine');
});

it('keeps every acknowledged hold, policy, setting, machine and reading through kill -9', async () => {
  const { hub } = fleet;
  const state = async () => ({
    accounts: (await hub.client.usage()).accounts
      .map(({ id, held, policy, usage }) => ({
        id,
        held,
        policy,
        readAt: usage?.observedAt,
        used: usage?.windows[0].usedPercent,
      }))
      .sort((one, other) => one.id.localeCompare(other.id)),
    machines: (await hub.client.machines()).machines.map(({ id, name, draining }) => ({ id, name, draining })),
    settings: await hub.client.settings(),
  });
  // With the agents gone, nothing can come back but from the hub's own disk.
  await Promise.all([laptop.kill(), studio.kill()]);
  await hub.output(['hold', 'work']);
  await hub.output(['policy', 'team', '--keep-back', '20']);
  await hub.output(['machines', 'drain', 'studio']);
  await hub.output(['settings', 'set', 'usage.runOutWarningHours', '36']);
  const before = await state();
  await hub.kill();
  expect(await hub.cli(['usage'])).toMatchObject({
    code: 1,
    stderr: `No hub is running at ${hub.url}. Start it with leeway up.\n`,
  });
  await hub.start();

  expect(await state()).toEqual(before);
  expect(before.accounts).toContainEqual(expect.objectContaining({ held: true, used: 84 }));
  expect(before.accounts).toContainEqual(
    expect.objectContaining({ policy: expect.objectContaining({ keepBackPercent: 20 }) }),
  );
  expect(before.machines).toContainEqual(expect.objectContaining({ name: 'studio', draining: true }));
  expect(await hub.output(['settings', 'get', 'usage.runOutWarningHours'])).toBe('36\n');
});

it("joins over TLS only when the certificate is the key's own", async () => {
  const { hub } = fleet;
  await hub.kill('SIGTERM');
  // Shorthand for 127.0.0.1 that the hub does not count as loopback, so it serves TLS and stays on this machine.
  hub.args = ['--host', '127.1', '--allow-host', '127.0.0.1'];
  await hub.start();
  const { key } = await hub.json(['link']);
  const home = fleet.addHome('remote');
  home.signIn('team');

  const forged = await home.cli(['join', hub.url, `${key.split('.')[0]}.${'A'.repeat(43)}`]);
  expect(forged).toMatchObject({ code: 1, stderr: expect.stringContaining('the key was not sent') });
  await home.output(['join', hub.url, key, '--name', 'remote']);
  home.spawn(['agent']);

  expect(hub.url).toMatch(/^https:/);
  await eventually(async () =>
    expect(ranking(await home.json(['usage', '--machine', 'remote']))).toEqual(['codex 1 team']),
  );
});
