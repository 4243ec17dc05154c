import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { note } from './terminal/output.js';

/** As a shell exits. */
const EXIT = { cannotRun: 126, notFound: 127, signalled: 128 } as const;

/** Gives the terminal to a program until it ends, and resolves to its exit status. */
export async function runInForeground(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit', env });
  // A terminal's Ctrl-C has already reached the program, and a second one often means "stop at once".
  const forwarded: NodeJS.Signals[] = process.stdin.isTTY ? ['SIGTERM', 'SIGHUP'] : ['SIGTERM', 'SIGHUP', 'SIGINT'];
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => forwarded.includes(signal) && child.kill(signal));
  }
  try {
    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? code : EXIT.signalled + constants.signals[signal];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    note(code === 'ENOENT' ? `${program} was not found.` : `${program} cannot be run (${code}).`);
    return code === 'ENOENT' ? EXIT.notFound : EXIT.cannotRun;
  }
}
