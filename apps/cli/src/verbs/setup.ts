import type { HarnessName } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { Argument, type Command, Option } from 'commander';
import { workerPermissionOption } from '../options.js';
import type { SetupOptions } from '../setup/set-up.js';

export const examples = [
  'leeway setup claude',
  'leeway setup codex --profile work --dry-run',
  'leeway setup claude --undo',
];

export function define(command: Command): void {
  command
    .addArgument(new Argument('<harness>').choices(HARNESS_NAMES))
    .option('--profile <label>', 'its label or folder. Default: the profile that this terminal uses')
    .addOption(new Option('--all', 'every profile of the harness').conflicts('profile'))
    .addOption(workerPermissionOption())
    .option('--statusline', "show Leeway's status line, under your own if you have one")
    .option('--no-statusline', 'leave it out. Default: it is added where there is none')
    .option('--undo', 'take Leeway out again')
    .option('--dry-run', 'show the changes and make none')
    .option('-y, --yes', 'do not ask first')
    .action(async (harness: HarnessName, options: SetupOptions) => {
      const { setUp } = await import('../setup/set-up.js');
      await setUp(harness, options, process.env);
    });
}
