import type { Command } from 'commander';
import { connect } from '../connect.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway ready && leeway backup'];

export function define(command: Command): void {
  command.action(async () => {
    await (await connect()).ready();
    say('The hub is ready.');
  });
}
