import type { CleanRequest } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { type JsonOption, show } from '../terminal/output.js';
import { cleaningView } from '../views/changes.js';

export const examples = ['leeway clean', 'leeway clean --machine desktop --dry-run'];

export function define(command: Command): void {
  command
    .option('--machine <name>', 'only on this machine')
    .option('--dry-run', 'say what would go, and remove nothing')
    .addOption(jsonOption())
    .action(async ({ machine, dryRun = false, json }: CleanRequest & JsonOption) => {
      const cleaning = await (await connect()).cleanWorktrees({ machine, dryRun });
      show(cleaning, { json }, (shown) => cleaningView(shown, dryRun));
    });
}
