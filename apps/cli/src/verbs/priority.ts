import type { Priority } from '@leeway/protocol';
import { Argument, type Command } from 'commander';
import { connect } from '../connect.js';
import { forEachTask } from '../each-task.js';
import { PRIORITIES } from '../options.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway priority high TASK', 'leeway priority spare TASK TASK'];

export function define(command: Command): void {
  command
    .addArgument(new Argument('<priority>', 'the new priority').choices(PRIORITIES))
    .argument('<tasks...>', 'their ids')
    .action(async (priority: Priority, ids: string[]) => {
      const hub = await connect();
      await forEachTask(ids, async (id) => {
        const { title } = await hub.changeTask(id, { priority });
        say(`${id} is now ${priority}: ${title}`);
      });
    });
}
