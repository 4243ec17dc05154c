import type { Command } from 'commander';
import { connect } from '../connect.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway start-now TASK'];

export function define(command: Command): void {
  command.argument('<task>', 'its id').action(async (id: string) => {
    const { title } = await (await connect()).startNow(id);
    say(`Starting ${id}: ${title}`);
  });
}
