import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { whyView } from '../views/placement.js';

export const examples = ['leeway why TASK'];

export function define(command: Command): void {
  command
    .argument('<task>', 'its id')
    .addOption(jsonOption())
    .action(async (id: string, options: JsonOption) => {
      const hub = await connect();
      const [task, placement] = await Promise.all([hub.task(id), hub.placement(id)]);
      show({ task, placement }, options, (plain) => whyView(plain, currentScreen()));
    });
}
