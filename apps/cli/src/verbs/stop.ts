import type { HubClient } from '@leeway/client';
import { conditionLine } from '@leeway/protocol/condition-line';
import { hasEnded } from '@leeway/protocol/task-status';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { forEachTask } from '../each-task.js';
import { type Group, tasksIn } from '../task-groups.js';
import { note, say } from '../terminal/output.js';
import { dotted } from '../terminal/words.js';

export const examples = ['leeway stop TASK', 'leeway stop --backlog tonight'];

/** Newest first, so that no stop frees a place for one that is about to be stopped. */
async function unfinishedIn(hub: HubClient, group: Group): Promise<string[]> {
  const ids = (await tasksIn(hub, { ...group, status: 'unfinished' })).map(({ id }) => id);
  if (ids.length === 0) note('None of its tasks is unfinished.');
  return ids;
}

export function define(command: Command): void {
  command
    .argument('[tasks...]', 'their ids')
    .option('--batch <id>', 'every unfinished task of this batch')
    .option('--backlog <name>', 'every unfinished task of this backlog')
    .action(async (named: string[], group: Group) => {
      const byGroup = Boolean(group.batch ?? group.backlog);
      if (byGroup === named.length > 0) command.error('error: give task ids, or --batch or --backlog, but not both');
      const hub = await connect();
      await forEachTask(byGroup ? await unfinishedIn(hub, group) : named, async (id) => {
        const task = await hub.stopTask(id);
        if (hasEnded(task.status)) say(`Stopped ${id}: ${task.title}`);
        else say(dotted(`Stopping ${id}: ${task.title}`, conditionLine(task, Date.now())));
      });
    });
}
