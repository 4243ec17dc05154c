import { shellLine } from '@leeway/home/shell-line';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { type JsonOption, show } from '../terminal/output.js';

export const examples = ['leeway hold work', 'leeway hold work --reason "Saved for the release"'];

export function define(command: Command): void {
  command
    .argument('<account>', 'its name')
    .option('--reason <text>', 'shown wherever the account is')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption & { reason?: string }) => {
      const account = await (await connect()).hold(name, { reason: options.reason });
      show(account, options, (held) => [
        `Held ${held.name}: no new work goes to it, and what runs there goes on.`,
        `To undo: ${shellLine(['leeway', 'release', name])}`,
      ]);
    });
}
