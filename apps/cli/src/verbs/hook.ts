import { hookCallOf, mayListen, REWAKE_STATUS } from '@leeway/harness/claude/wake-hook';
import { WAKE_STATUS } from '@leeway/harness/setup/harmless';
import type { Command } from 'commander';
import { json } from 'node:stream/consumers';

export const examples = ['leeway hook wake'];

interface Options {
  home?: string;
  sessionPid?: string;
}

export function define(command: Command): void {
  command
    .command('wake')
    .description('Wait for a wake, and hand it to the Claude Code session that ran this')
    .option('--home <folder>', 'in place of LEEWAY_HOME')
    .option(
      '--session-pid <pid>',
      `the session, for a shell between: it gets the wake on stdout and status ${WAKE_STATUS}`,
    )
    .action(wakeHook);
}

async function wakeHook({ home, sessionPid }: Options): Promise<void> {
  const { env } = process;
  if (home) env.LEEWAY_HOME = home;
  const call = hookCallOf(await json(process.stdin));
  const pid = Number(sessionPid ?? process.ppid);
  // A task that has said its last word should exit, not start another turn.
  const listens = env.LEEWAY_ATTEMPT_ID ? 'no' : mayListen(env, pid);
  if (listens === 'no') return;

  const { listenForWakes } = await import('../hooks/wake.js');
  const wakes = await listenForWakes(env, { ...call, pid, onlyIfLead: listens === 'if-lead' });
  // A request that a frozen agent never answered would keep the session waiting.
  if (wakes.length === 0) process.exit();
  process[sessionPid ? 'stdout' : 'stderr'].write(wakes.map((text) => `Leeway: ${text}\n`).join(''));
  process.exitCode = sessionPid ? WAKE_STATUS : REWAKE_STATUS;
}
