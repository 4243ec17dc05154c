import type { Command } from 'commander';
import { ownCommand } from '../own-command.js';
import { addHubFlags, type HubFlags } from '../serving/flags.js';
import { serveUntilStopped } from '../serving/lifetime.js';
import { print } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const examples = [
  'leeway hub',
  'leeway hub --host 0.0.0.0',
  'leeway hub --host 0.0.0.0 --plain-http --public-url https://leeway.example',
];

export function define(command: Command): void {
  addHubFlags(command).action((flags: HubFlags) =>
    serveUntilStopped(async ({ keep }) => {
      const [{ runHub }, { createLogger }] = await Promise.all([
        import('../serving/hub.js'),
        import('../serving/logger.js'),
      ]);
      const { url } = keep(await withProgress('Starting the hub', () => runHub(flags, createLogger('hub', 'info')), 0));
      print([
        `The hub is running at ${url}.`,
        `To open the console: ${ownCommand(['console'])}`,
        `To add a machine:    ${ownCommand(['link'])}`,
      ]);
    }),
  );
}
