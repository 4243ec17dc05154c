import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@leeway/protocol';
import which from 'which';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { readProcessTable } from '../machine/process-table.js';
import { RunFolder } from './run-folder.js';
import { keepAwake, scopePrefix } from './system-support.js';
import { tidyScript } from './tidy-script.fixture.js';

/** `/bin/sh` is dash on Debian and bash on macOS and Fedora. LEEWAY_TEST_SHELLS adds others, with colons between. */
const SHELLS = ['dash', 'bash', ...(process.env.LEEWAY_TEST_SHELLS?.split(':') ?? [])].filter((shell) =>
  which.sync(shell, { nothrow: true }),
);

async function start(shell: string[], [program, ...args]: string[], more = {}) {
  const cwd = scratchFolder();
  const folder = new RunFolder(join(cwd, 'run'), { shell });
  const job = { program, args, cwd, env: { PATH: process.env.PATH }, input: '', speaks: 'text', notes: [], ...more };
  const exits = new EventTarget();
  const exited = once(exits, 'exit');
  await folder.start(job, () => exits.dispatchEvent(new Event('exit')));
  const read = (name) => readFileSync(folder.file(name), 'utf8');
  return { folder, read, ended: exited.then(() => eventually(() => expect(folder.supervised).toBe(false))) };
}

describe.each(SHELLS)('the supervisor under %s', (name) => {
  // Called by this name, bash is in POSIX mode.
  const sh = join(scratchFolder(), 'sh');
  symlinkSync(which.sync(name), sh);
  const run = async (command, more?) => {
    const started = await start([sh], command, more);
    await started.ended;
    return started;
  };

  it('gives the work its input and arguments as they are, and keeps its status and both streams in order', async () => {
    const script = 'cat; printf "%s\\n" "$1" >&2; echo last; exit 3';
    const { folder, read } = await run(['sh', '-c', script, '-', '$HOME `id` "*"'], { input: 'first\n' });
    expect([folder.exit.code, read('output')]).toEqual([3, 'first\n$HOME `id` "*"\nlast\n']);
  });

  it("keeps a harness's events apart from its errors", async () => {
    const { read } = await run(['sh', '-c', 'echo event; echo error >&2'], { speaks: 'events' });
    expect([read('output'), read('errors')]).toEqual(['event\n', 'error\n']);
  });

  it.each(['no-such-program', 'cd'])('finds no program called %s', async (program) => {
    const { folder } = await run([program], { env: { PATH: scratchFolder() } });
    expect(folder.exit.code).toBe(127);
  });

  it('ends although the work started a daemon, which gets none of its descriptors', async () => {
    const daemon = `const daemon = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
      daemon.unref(); console.log(daemon.pid);`;
    const open = 'for fd in 3 4 $(seq 10 19); do [ ! -e /dev/fd/$fd ] || echo "$fd is open"; done';
    const { read } = await run(['bash', '-c', `${open}; exec "$@"`, '-', process.execPath, '-e', daemon]);
    expect(read('output')).toMatch(/^\d+\n$/);
    process.kill(Number(read('output')));
  });

  it('takes with it what the work left in the background', async () => {
    const { read } = await run(['sh', '-c', 'sleep 600 & echo $!']);
    await eventually(() => expect(readProcessTable().map(({ pid }) => pid)).not.toContain(Number(read('output'))));
  });

  it('lets the work tidy up after SIGTERM, and keeps its last words', async () => {
    const { folder, read, ended } = await start([sh], ['sh', '-c', tidyScript(9)]);
    await eventually(() => expect(read('output')).toBe('ready\n'));
    process.kill(-folder.pid, 'SIGTERM');
    await ended;
    expect([folder.exit.code, read('output')]).toEqual([9, 'ready\ntidied\n']);
  });

  it('lets the work be stopped from the moment that its id can be read', async () => {
    for (let round = 0; round < 20; round++) {
      const { folder, ended } = await start([sh], ['sleep', '170']);
      while (folder.pid === null && folder.supervised);
      process.kill(-folder.pid!, 'SIGTERM');
      await ended;
      expect(folder.exit.code).toBe(143);
    }
  });

  it('stores output up to the limit, and then only its end', async () => {
    const { folder, read } = await run(['sh', '-c', `head -c ${LIMITS.logBytes + 2_000_000} /dev/zero; echo end`]);
    expect(statSync(folder.file('output')).size).toBe(LIMITS.logBytes);
    expect(read('output.end').slice(-4)).toBe('end\n');
  });
});

/** An environment whose PATH starts with a stand-in for the program. */
function withStandIn(name: string, script: string) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'bin'));
  writeFileSync(join(folder, 'bin', name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  return { PATH: `${folder}/bin:${process.env.PATH}`, CALLS: join(folder, 'calls') };
}

describe('a scope of its own', () => {
  const RUN_THE_COMMAND = 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"';
  const underSystemd = (script) => ({ ...withStandIn('systemd-run', script), INVOCATION_ID: '1' });

  it('is where a task runs under systemd', async () => {
    const env = underSystemd(`export SCOPED=yes; ${RUN_THE_COMMAND}`);
    const prefix = scopePrefix(env);
    expect(prefix).toContain('--expand-environment=no');
    const { read, ended } = await start([...prefix, '/bin/sh'], ['printenv', 'SCOPED'], { env });
    await ended;
    expect(read('output')).toBe('yes\n');
  });

  it('is asked of an older systemd without the flag that it refuses', () => {
    const env = underSystemd(`case $* in *--expand*) exit 1; esac; ${RUN_THE_COMMAND}`);
    expect(scopePrefix(env).join(' ')).toMatch(/^systemd-run --user --scope (?!.*--expand)/);
  });

  it('is done without where it cannot be had, and outside systemd', () => {
    expect(scopePrefix(underSystemd('exit 1'))).toEqual([]);
    expect(scopePrefix(withStandIn('systemd-run', RUN_THE_COMMAND))).toEqual([]);
  });
});

it('keeps a Mac awake for as long as a process lives', async () => {
  const env = withStandIn('caffeinate', 'echo "$@" >> "$CALLS"');
  keepAwake(1, env, 'linux');
  keepAwake(2, env, 'darwin');
  await eventually(() => expect(readFileSync(env.CALLS, 'utf8')).toBe('-i -w 2\n'));
});
