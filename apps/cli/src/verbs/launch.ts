import type { HarnessName } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { Argument, type Command } from 'commander';
import type { LaunchOptions } from '../launch/launch.js';
import { addAccountOptions, workerPermissionOption } from '../options.js';

export const examples = [
  'leeway launch claude',
  'leeway launch claude -- --continue',
  'leeway launch codex --account team --auto-move',
];

export function define(command: Command): void {
  addAccountOptions(command)
    .addArgument(new Argument('<harness>').choices(HARNESS_NAMES))
    .argument('[arguments...]', "the harness's own, after --")
    .option('--auto-move', 'when a limit stops the session, move it to the best other account without asking')
    .addOption(workerPermissionOption())
    .action(async (harness: HarnessName, args: string[], options: LaunchOptions) => {
      const { launch } = await import('../launch/launch.js');
      process.exitCode = await launch(harness, args, options);
    });
}
