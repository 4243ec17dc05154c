import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { type JsonOption, show } from '../terminal/output.js';

export const examples = ['leeway release work'];

export function define(command: Command): void {
  command
    .argument('<account>', 'its label or id')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption) => {
      const account = await (await connect()).release(name);
      show(account, options, ({ label, rank, reason }) => [
        rank ? `Released ${label}, which now ranks ${rank}.` : `Released ${label}, but it is not eligible: ${reason}`,
      ]);
    });
}
