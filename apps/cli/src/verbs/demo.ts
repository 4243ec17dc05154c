import type { Command } from 'commander';
import type { DemoFlags } from '../demo/demo.js';
import { parsePort } from '../serving/flags.js';
import { serveUntilStopped } from '../serving/lifetime.js';

export const examples = ['leeway demo'];

export function define(command: Command): void {
  command
    .option('--port <number>', 'listen on this port; 0 is any free one', parsePort, 0)
    .option('--json', "print the hub's address and owner token, on one line")
    .action((flags: DemoFlags) =>
      serveUntilStopped(async (lifetime) => (await import('../demo/demo.js')).demo(flags, lifetime)),
    );
}
