import type { HubClient } from '@leeway/client';
import { type Pulled, pullChanges } from '@leeway/client/pull-changes';
import { Repository } from '@leeway/git';
import { hasEnded } from '@leeway/protocol/task-status';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { forEachTask } from '../each-task.js';
import { jsonOption } from '../options.js';
import { type Group, tasksIn } from '../task-groups.js';
import { type JsonOption, note, say, show } from '../terminal/output.js';
import { counted } from '../terminal/words.js';

export const examples = ['leeway pull TASK', 'leeway pull TASK TASK TASK', 'leeway pull --backlog tonight'];

/** One task for each worktree that has work, oldest first. A pull brings its replies too. */
async function withWorkIn(hub: HubClient, group: Group): Promise<string[]> {
  const tasks = (await tasksIn(hub, group)).reverse();
  const withWork = tasks.filter(({ changes, worktree }) => changes ?? worktree?.stranded);
  const unfinished = tasks.filter(({ status }) => !hasEnded(status)).length;
  if (tasks.length === 0) note('It has no tasks. Check its name with: leeway tasks --json');
  else if (withWork.length === 0) note('None of its tasks has changes in a worktree.');
  if (unfinished > 0) note(`It has ${counted(unfinished, 'unfinished task')}, so more may come.`);
  return [...new Map(withWork.map(({ id, worktree }) => [worktree?.id, id])).values()];
}

export function define(command: Command): void {
  command
    .argument('[tasks...]', 'their ids')
    .option('--batch <id>', 'every task of this batch that has changes')
    .option('--backlog <name>', 'every task of this backlog that has changes')
    .addOption(jsonOption())
    .action(async (named: string[], { json, ...group }: JsonOption & Group) => {
      const byGroup = Boolean(group.batch ?? group.backlog);
      if (byGroup === named.length > 0) command.error('error: give task ids, or --batch or --backlog, but not both');
      const [hub, repository] = await Promise.all([connect(), Repository.at(process.cwd(), process.env, 'owner')]);
      const all: Pulled[] = [];
      await forEachTask(byGroup ? await withWorkIn(hub, group) : named, async (id) => {
        const pulled = await pullChanges(hub, repository, id, process.env);
        all.push(pulled);
        if (!json) say(pulled.words);
        if (pulled.result === 'beside') process.exitCode = 1;
      });
      if (json) show({ pulled: all }, { json }, () => []);
    });
}
