import type { HubClient } from '@leeway/client';
import { everyPage } from '@leeway/client/paging';
import type { Retry } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { forEachTask } from '../each-task.js';
import { jsonOption, parseSeconds } from '../options.js';
import { type JsonOption, note, show } from '../terminal/output.js';
import { counted } from '../terminal/words.js';

interface Options extends JsonOption {
  failed?: boolean;
  since?: number;
  batch?: string;
  backlog?: string;
}

const DAY_SECONDS = 24 * 3600;

export const examples = ['leeway retry TASK', 'leeway retry --failed', 'leeway retry --backlog tonight'];

/** Oldest first, so that the retries keep their order. */
async function failedIds(hub: HubClient, { since, batch, backlog }: Options): Promise<string[]> {
  const pages = await everyPage((page) =>
    hub.tasks({ status: 'unsuccessful', continued: false, batch, backlog, ...page }),
  );
  const failed = pages.flatMap(({ tasks }) => tasks).reverse();
  const fromMs = Date.now() - 1000 * (since ?? ((batch ?? backlog) ? Infinity : DAY_SECONDS));
  const recent = failed.filter(({ endedAt }) => Date.parse(endedAt ?? '') >= fromMs);
  const older = failed.length - recent.length;
  if (older > 0) note(`Left out ${counted(older, 'task')} that failed earlier. To go further back, add --since 7d.`);
  else if (failed.length === 0) note('No task has failed without a retry or a reply.');
  return recent.map(({ id }) => id);
}

function retryLines({ id, title, continues, broughtBack }: Retry): string[] {
  return [
    `Retrying ${continues?.taskId ?? ''} as ${id}: ${title}`,
    ...broughtBack.map((task) => `  and after it, ${task.id}: ${task.title}`),
  ];
}

export function define(command: Command): void {
  command
    .argument('[tasks...]', 'their ids')
    .option('--failed', 'all that failed or were lost in the last day, and were not followed up')
    .option('--since <time>', 'those that failed within this long, such as 7d', parseSeconds)
    .option('--batch <id>', 'those of this batch that failed')
    .option('--backlog <name>', 'those of this backlog that failed')
    .addOption(jsonOption())
    .action(async (named: string[], options: Options) => {
      const byFilter = (options.failed ?? options.since ?? options.batch ?? options.backlog) !== undefined;
      if (byFilter === named.length > 0) command.error('error: give task ids or --failed, but not both');
      const hub = await connect();
      const tasks: Retry[] = [];
      await forEachTask(byFilter ? await failedIds(hub, options) : named, async (id) => {
        tasks.push(await hub.retryTask(id));
      });
      for (const sentence of new Set(tasks.flatMap(({ narrowed }) => narrowed ?? []))) note(sentence);
      if (tasks.length > 0 || options.json) show({ tasks }, options, (plain) => plain.tasks.flatMap(retryLines));
    });
}
