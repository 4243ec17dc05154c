import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, numberFrom } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { whyView } from '../views/placement.js';

export const examples = ['leeway why TASK'];

export function define(command: Command): void {
  command
    .argument('<task>', 'its id')
    .option('--attempt <number>', "show that attempt's decision, not the latest", numberFrom(1))
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption & { attempt?: number }) => {
      const hub = await connect();
      const [task, placement] = await Promise.all([hub.task(id), hub.placement(id, { attempt: options.attempt })]);
      show({ task, placement }, options, (plain) => whyView(plain, currentScreen()));
    });
}
