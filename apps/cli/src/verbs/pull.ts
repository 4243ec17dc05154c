import { type Pulled, pullChanges } from '@leeway/client/pull-changes';
import { Repository } from '@leeway/git';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { reportFailure } from '../failure.js';
import { jsonOption } from '../options.js';
import { type JsonOption, say, show } from '../terminal/output.js';

export const examples = ['leeway pull TASK', 'leeway pull TASK TASK TASK'];

export function define(command: Command): void {
  command
    .argument('<tasks...>', 'their ids')
    .addOption(jsonOption())
    .action(async (ids: string[], { json }: JsonOption) => {
      const [hub, repository] = await Promise.all([connect(), Repository.at(process.cwd(), process.env, 'owner')]);
      const all: Pulled[] = [];
      for (const id of ids) {
        try {
          const pulled = await pullChanges(hub, repository, id, process.env);
          all.push(pulled);
          if (!json) say(pulled.words);
          if (pulled.result === 'beside') process.exitCode = 1;
        } catch (error) {
          // One that cannot be had must not keep the others away.
          process.exitCode = reportFailure(error);
        }
      }
      if (json) show({ pulled: all }, { json }, () => []);
    });
}
