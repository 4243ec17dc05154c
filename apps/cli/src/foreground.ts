import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { note } from './terminal/output.js';

/** As a shell exits. */
const EXIT = { cannotRun: 126, notFound: 127, signalled: 128 } as const;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const KILL_AFTER_MS = 10_000;

/** Gives the terminal to a program until it ends, or `stop` ends it, and resolves to its exit status. */
export async function runInForeground(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  { cwd, stop }: { cwd?: string; stop?: AbortSignal } = {},
): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit', env, cwd });
  // A terminal's Ctrl-C has already reached the program, and a second one often means "stop at once".
  const forward = (signal: NodeJS.Signals): boolean =>
    !(signal === 'SIGINT' && process.stdin.isTTY) && child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, forward);
  stop?.addEventListener('abort', () => {
    if (child.kill('SIGTERM')) setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref();
  });
  try {
    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? code : EXIT.signalled + constants.signals[signal];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    note(code === 'ENOENT' ? `${program} was not found.` : `${program} cannot be run (${code}).`);
    return code === 'ENOENT' ? EXIT.notFound : EXIT.cannotRun;
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}
