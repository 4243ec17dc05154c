import type { Task } from '@leeway/protocol';
import type { Command } from 'commander';
import { noteEnd, printResult, waitFor } from '../following.js';
import { jsonOption, parseSeconds } from '../options.js';
import { giveUpAfter, PatientHub } from '../patient-hub.js';
import { type JsonOption, show } from '../terminal/output.js';

export const examples = ['leeway wait TASK', 'leeway wait TASK OTHER --timeout 1h --json'];

export function define(command: Command): void {
  command
    .argument('<tasks...>', 'their ids; it fails unless all are done')
    .option('--timeout <time>', 'stop waiting after this long, such as 20m', parseSeconds)
    .addOption(jsonOption())
    .action(async (ids: string[], options: JsonOption & { timeout?: number }) => {
      giveUpAfter(options.timeout);
      const hub = new PatientHub();
      // A mistyped id is refused now, and not after the tasks before it have ended.
      for (const id of ids.slice(1)) await hub.ask((client) => client.task(id));
      const tasks: Task[] = [];
      for (const id of ids) {
        const task = await waitFor(hub, id);
        if (!options.json) printResult(task);
        noteEnd(task);
        tasks.push(task);
      }
      if (options.json) show({ tasks }, options, () => []);
    });
}
