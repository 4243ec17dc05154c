import type { Command } from 'commander';

export const examples = ['leeway hook wake'];

export function define(command: Command): void {
  command
    .command('wake')
    .description('Wait for a wake, and hand it to the Claude Code session that ran this')
    .option('--home <folder>', 'in place of LEEWAY_HOME')
    .action(async ({ home }: { home?: string }) => {
      if (home) process.env.LEEWAY_HOME = home;
      const { wakeHook } = await import('../hooks/wake.js');
      await wakeHook(process.env);
    });
}
