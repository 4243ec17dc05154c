import type { Command } from 'commander';
import { addAgentFlags, addHubFlags } from '../serving/flags.js';
import { serveUntilStopped } from '../serving/lifetime.js';
import type { UpFlags } from '../serving/up.js';

export const examples = ['leeway up', 'leeway up --allow ~/code --allow-commands', 'leeway up --host 0.0.0.0'];

export function define(command: Command): void {
  addHubFlags(addAgentFlags(command))
    .option('--quiet', 'print no ranking or sign-in link, as for a service')
    .action((flags: UpFlags) =>
      serveUntilStopped(async (lifetime) => (await import('../serving/up.js')).up(flags, lifetime)),
    );
}
