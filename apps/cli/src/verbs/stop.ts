import { hasEnded } from '@leeway/protocol/task-status';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { reportFailure } from '../failure.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway stop TASK'];

export function define(command: Command): void {
  command.argument('<tasks...>', 'their ids').action(async (ids: string[]) => {
    const hub = await connect();
    for (const id of ids) {
      try {
        const { status, title } = await hub.stopTask(id);
        say(`${hasEnded(status) ? 'Stopped' : 'Stopping'} ${id}: ${title}`);
      } catch (error) {
        // One that has just ended must not keep the others running.
        process.exitCode = reportFailure(error);
      }
    }
  });
}
