import type { Priority } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, priorityOption } from '../options.js';
import { addWaitOptions, showSubmitted, type WaitOptions } from '../submitted.js';
import { promptOf } from '../task-request.js';

export const examples = ['leeway reply TASK "Also add a test"', 'leeway reply TASK --follow < review.md'];

export function define(command: Command): void {
  addWaitOptions(command)
    .argument('<task>', 'its id')
    .argument('[prompt...]', 'what to say next; read from stdin if left out')
    .addOption(priorityOption())
    .addOption(jsonOption())
    .action(async (id: string, words: string[], options: WaitOptions & { priority?: Priority }) => {
      const prompt = await promptOf(command, words);
      if (prompt.trim() === '') command.error('error: give a prompt');
      await showSubmitted(await (await connect()).replyToTask(id, { prompt, priority: options.priority }), options);
    });
}
