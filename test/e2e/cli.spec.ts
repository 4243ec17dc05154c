import { scripted } from '@leeway/simulation';
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { eventually } from '../support/eventually.js';
import { LEEWAY, type LeewayProcess } from '../support/fleet-process.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

describe('with nothing running', () => {
  const home = fleet.addHome('empty');

  it.each([
    [['usge'], 2, /Did you mean usage/],
    [['help', 'usge'], 2, /Did you mean usage/],
    [['run', '--folow', 'x'], 2, /Did you mean --follow/],
    [['run'], 2, /give a prompt/],
    [['run', 'Fix', '--', 'ls'], 2, /not both/],
    [['run', '--timeout', 'soon', 'x'], 2, /such as 90s/],
    [['machines', 'drian'], 2, /Use drain/],
    [['allow', 'nowhere'], 1, /is not a folder/],
    [['usage'], 1, /^No hub is set up here.*\n$/],
  ])('%j exits with %d', async (args, code, sentence) => {
    expect(await home.cli(args)).toEqual({ code, stdout: '', stderr: expect.stringMatching(sentence) });
  });

  it('says in one sentence that Node is too old', async () => {
    const pretend = join(home.folder, 'old-node.cjs');
    writeFileSync(pretend, "Object.defineProperty(process.versions, 'node', { value: '18.19.0' });");
    const { code, stderr } = await home.cli(['usage'], { env: { NODE_OPTIONS: `--require=${pretend}` } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Leeway needs Node 20.19 or newer.*\n$/)]);
  });

  it('takes away the project with its folder, since a project allows its own', async () => {
    const owner = fleet.addHome('projects');
    expect(await owner.json(['allow', '.', '--project', 'shop'])).toMatchObject({
      projects: { shop: fleet.workFolder },
    });
    const { allowedFolders, projects } = await owner.json(['allow', '--remove', '.']);
    expect([allowedFolders, projects]).toEqual([[], {}]);
  });

  it('allows a tool once, refuses what is no rule, and takes it away again', async () => {
    const owner = fleet.addHome('tools');
    const rule = 'Bash(npm test *)';
    expect((await owner.json(['allow', '--tool', rule, rule, 'WebFetch'])).allowedTools).toEqual([rule, 'WebFetch']);
    expect((await owner.cli(['allow', '--tool', 'npm test'])).stderr).toContain('expected a rule such as');
    expect((await owner.json(['allow', '--remove', '--tool', rule])).allowedTools).toEqual(['WebFetch']);
  });

  it('completes verbs, flags and choices in bash', () => {
    symlinkSync(LEEWAY, join(home.folder, 'bin/leeway'));
    const complete = (words: string) => {
      const script = `eval "$(leeway completions bash)"; COMP_WORDS=(leeway ${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _leeway; echo "\${COMPREPLY[*]}"`;
      return spawnSync('bash', ['-c', script], { env: home.env, encoding: 'utf8' }).stdout.trim();
    };
    expect(['us', 'run --dr', 'run --harness ""', 'machines re'].map(complete)).toEqual([
      'usage',
      '--dry-run',
      'claude codex',
      'resume remove',
    ]);
  });

  it('has a doctor that names each fault', async () => {
    const sick = fleet.addHome('sick', { ANTHROPIC_API_KEY: 'made-up-secret' });
    fleet.addAccount('lapsed');
    sick.signIn('lapsed');
    sick.signOut('claude', 'lapsed');
    sick.configure({ allowedFolders: ['~/gone'], programs: { codex: '~/no-codex' } });
    const { code, stdout } = await sick.cli(['doctor', '--json']);
    const faults = JSON.parse(stdout).findings.filter(({ level }) => level !== 'ok');

    expect(code).toBe(1);
    for (const fault of [
      /lapsed.*sign/i,
      /ANTHROPIC_API_KEY.*who pays/,
      /not installed/,
      /gone is allowed, but/,
      /not linked/,
      /not running/,
    ]) {
      expect(faults).toContainEqual(expect.objectContaining({ words: expect.stringMatching(fault) }));
    }
    expect(stdout).not.toContain('made-up-secret');
  });

  (process.platform === 'linux' ? it : it.skip)('installs, reports and removes a systemd service', async () => {
    const [calls, unit] = [join(home.folder, 'calls'), join(home.folder, '.config/systemd/user/leeway.service')];
    writeFileSync(join(home.folder, 'bin/systemctl'), `#!/bin/sh\necho "$2" >> "${calls}"\n`, { mode: 0o755 });
    expect((await home.cli(['service', 'install', 'agent', '--', '--port', '1'])).code).toBe(2);
    expect((await home.cli(['service', 'status'])).code).toBe(1);

    await home.output(['service', 'install', 'up', '--', '--allow', '.'], { env: { ANTHROPIC_API_KEY: 'made-up' } });
    expect(readFileSync(unit, 'utf8')).toContain(`"${LEEWAY}" "up" "--quiet" "--allow" "${fleet.workFolder}"`);
    expect(readFileSync(unit, 'utf8')).not.toContain('made-up');
    expect(await home.json(['service', 'status'])).toMatchObject({ running: true });
    await home.output(['service', 'uninstall']);
    expect(existsSync(unit)).toBe(false);
    expect(readFileSync(calls, 'utf8')).toBe('daemon-reload\nenable\nrestart\nis-active\ndisable\n');
  });
});

describe('under leeway up', () => {
  const home = fleet.addHome('owner');
  let up: LeewayProcess;
  let url: string;

  const start = async () => {
    up = home.spawn(['up', '--port', '0'], { cwd: home.folder });
    [, url] = await up.says(/Leeway is running at (\S+)\./);
  };
  const submit = async (...args: string[]) => (await home.output(['run', ...args])).trim();

  beforeAll(async () => {
    fleet.addAccount('work');
    home.signIn('work');
    home.configure({ planner: { enabled: false } });
    await start();
  });

  it('prints the ranking, a sign-in link, and next commands that run as printed', async () => {
    expect(up.stdout).toContain('Next Claude hire: work');
    expect(up.stdout).toContain(`${url}/#key=`);
    const commands = [...up.stdout.matchAll(/^ {2}# .*\n {2}(.*)/gm)].map(([, line]) => line);
    expect(commands).toHaveLength(3);
    for (const line of commands)
      await promisify(execFile)('sh', ['-c', line], { env: home.env, cwd: fleet.workFolder });
    expect(await home.json(['allow'])).toMatchObject({ allowedFolders: [fleet.workFolder], allowCommands: false });
    expect((await home.cli(['doctor'])).code).toBe(0);
  });

  it('refuses a second hub on the same home in one sentence', async () => {
    expect(await home.cli(['up', '--port', '0'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^[^\n]*already[^\n]*\n$/),
    });
  });

  it('runs a command only once that is allowed, and prints its log as plain text', async () => {
    const command = ['run', '--follow', '--', 'sh', '-c', 'printf "\\033[2J%s\\n" "$0"; exit 3', 'a "b" --c'];
    expect(await home.cli(command)).toMatchObject({ code: 1, stderr: expect.stringContaining('leeway allow') });
    await home.output(['allow', '--commands']);
    expect(await home.cli(command)).toMatchObject({
      code: 1,
      stdout: 'a "b" --c\n',
      stderr: expect.stringContaining('failed'),
    });
  });

  it('takes a prompt from stdin, waits, and prints the result', async () => {
    expect(await home.output(['run', '--wait'], { stdin: '\ufeffExplain the café\r\n' })).toBe(
      'Simulated: Explain the café\n',
    );
  });

  it('submits nothing in a dry run', async () => {
    const before = await home.json(['tasks', '--all']);
    expect(await home.output(['run', '--dry-run', 'Explain the build'])).toMatch(/^It would go to .* account work/);
    expect((await home.json(['tasks', '--all'])).tasks).toHaveLength(before.tasks.length);
  });

  it('says why a task waits, and stops it', async () => {
    const first = await submit('--title', 'First', scripted('Explain it', { gate: 'never' }));
    const second = await submit('--after', first, '--', 'true');
    await eventually(async () => expect(await home.output(['why', second])).toMatch(/queued[^]*First[^]*Estimate/));
    const waiter = home.spawn(['wait', second]);
    await eventually(() => expect(waiter.stderr).toContain(`${second}: Starts after “First”`));
    expect((await home.cli(['start-now', second])).code).toBe(1);
    expect(await home.cli(['wait', first, '--timeout', '1s'])).toMatchObject({
      code: 1,
      stderr: 'Stopped waiting after 1s.\n',
    });

    await home.output(['stop', first]);
    const { code, stdout } = await home.cli(['wait', first, second, '--json']);
    expect([code, JSON.parse(stdout).tasks.map(({ status }) => status)]).toEqual([1, ['stopped', 'skipped']]);
  });

  it("hands a lead's wake to leads wait, once", async () => {
    const env = { LEEWAY_TOKEN: (await home.output(['leads', 'create', 'nightly'])).trim() };
    const waiting = home.output(['leads', 'wait'], { env });
    await home.output(['run', '--title', 'Sweep', '--', 'true'], { env });
    expect(await waiting).toMatch(/task-ended[^]*Sweep/);
    expect((await home.json(['leads'])).leads).toContainEqual(
      expect.objectContaining({ name: 'nightly', unreadWakes: 0 }),
    );
    expect(await home.output(['round', '--run'])).toMatch(/Finished[^]*Sweep/);
  });

  it('makes a reader token that cannot write, and revokes it', async () => {
    const { id, token } = await home.json(['tokens', 'create', 'dashboard']);
    const codeOf = async (...args: string[]) =>
      (await home.cli(args, { env: { LEEWAY_URL: url, LEEWAY_TOKEN: token } })).code;
    expect([await codeOf('usage'), await codeOf('hold', 'work')]).toEqual([0, 1]);
    await home.output(['tokens', 'revoke', id]);
    expect(await codeOf('usage')).toBe(1);
  });

  it('follows and waits across kill -9 and a new port, and stays the same machine', async () => {
    const script = 'echo before; until [ -e go ]; do sleep 0.2; done; echo after';
    const id = await submit('--', 'sh', '-c', script);
    const [following, waiting] = [home.spawn(['logs', '--follow', id]), home.spawn(['wait', id])];
    await following.says(/before/);
    await up.kill();
    writeFileSync(join(fleet.workFolder, 'go'), '');
    await start();

    expect(await following.finished).toMatchObject({ code: 0, stdout: 'before\nafter\n' });
    expect((await waiting.finished).code).toBe(0);
    expect((await home.json(['machines'])).machines).toMatchObject([{ status: 'online', connected: true }]);
  });

  it('stops cleanly on Ctrl-C', async () => {
    await up.kill('SIGINT');
    expect((await up.finished).code).toBe(0);
  });
});
