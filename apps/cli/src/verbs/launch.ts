import type { HarnessName } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { Argument, type Command } from 'commander';
import { type AccountOptions, addAccountOptions } from '../options.js';

export const examples = [
  'leeway launch claude',
  'leeway launch claude -- --continue',
  'leeway launch codex --account team',
];

export function define(command: Command): void {
  addAccountOptions(command)
    .addArgument(new Argument('<harness>').choices(HARNESS_NAMES))
    .argument('[arguments...]', "the harness's own, after --")
    .action(async (harness: HarnessName, args: string[], options: AccountOptions) => {
      const { launch } = await import('../launching.js');
      process.exitCode = await launch(harness, args, options);
    });
}
