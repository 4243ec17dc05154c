import type { Command } from 'commander';
import { connect } from '../connect.js';
import { plainLine } from '../terminal/plain.js';

export const examples = ['leeway release work'];

export function define(command: Command): void {
  command.argument('<account>', 'its label or id').action(async (name: string) => {
    const account = await (await connect()).release(name);
    console.log(plainLine(`Released ${account.label}. ${account.reason}`));
  });
}
