// What the operating system is asked to do for a running task.
import { spawn, spawnSync } from 'node:child_process';
import { SECOND_MS } from '@leeway/protocol/durations';

const SCOPE = ['systemd-run', '--user', '--scope', '--quiet', '--collect', '--description=Leeway task'];
/** From version 254 systemd-run can expand `$` in the command, and an older one refuses the flag that stops it. */
const SCOPE_FLAGS = [['--expand-environment=no', '--'], ['--']];

/**
 * systemd-oomd ends a whole cgroup, so under systemd each task gets one of its own. These are the words to put before
 * a command, which keeps its process id and descriptors. There are none where a scope cannot be had.
 */
export function scopePrefix(env: NodeJS.ProcessEnv): string[] {
  if (!env.INVOCATION_ID) return [];
  const works = ([program = '', ...args]: string[]): boolean =>
    spawnSync(program, [...args, 'true'], { env, stdio: 'ignore', timeout: 5 * SECOND_MS }).status === 0;
  return SCOPE_FLAGS.map((flags) => [...SCOPE, ...flags]).find(works) ?? [];
}

/** Stops a Mac from going to sleep for idleness while the process lives, even if the agent does not. */
export function keepAwake(pid: number, env: NodeJS.ProcessEnv, platform = process.platform): void {
  if (platform !== 'darwin') return;
  spawn('caffeinate', ['-i', '-w', String(pid)], { env, detached: true, stdio: 'ignore' })
    // The task is worth running even if the Mac may sleep.
    .on('error', () => undefined)
    .unref();
}
