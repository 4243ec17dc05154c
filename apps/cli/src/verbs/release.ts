import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { type JsonOption, show } from '../terminal/output.js';

export const examples = ['leeway release work'];

export function define(command: Command): void {
  command
    .argument('<account>', 'its name')
    .addOption(jsonOption())
    .action(async (given: string, options: JsonOption) => {
      const account = await (await connect()).release(given);
      show(account, options, ({ name, rank, reason }) => [
        rank ? `Released ${name}, which now ranks ${rank}.` : `Released ${name}, but it is not eligible: ${reason}`,
      ]);
    });
}
