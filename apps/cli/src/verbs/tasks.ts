import type { HubClient } from '@leeway/client';
import { isRunByModel } from '@leeway/client/find-hub';
import { everyPage } from '@leeway/client/paging';
import type { TaskList, TaskQuery } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, PRIORITIES } from '../options.js';
import { PatientHub } from '../patient-hub.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, note, show } from '../terminal/output.js';
import { plainCopy } from '../terminal/plain.js';
import { watch } from '../terminal/watch.js';
import { tasksView } from '../views/tasks.js';

type Filter = Pick<TaskQuery, 'status' | 'machine' | 'batch' | 'lead' | 'backlog' | 'priority' | 'search' | 'order'>;

interface Options extends Filter, JsonOption {
  all?: boolean;
  watch?: boolean;
}

const STATUSES = [
  'queued',
  'running',
  'done',
  'failed',
  'stopped',
  'skipped',
  'lost',
  'unfinished',
  'ended',
  'unsuccessful',
];
const RECENT = 10;

export const examples = [
  'leeway tasks',
  'leeway tasks --watch',
  'leeway tasks --search "login timed"',
  'leeway tasks --status failed --json',
];

async function listTasks(hub: HubClient, filter: Filter, all: boolean): Promise<TaskList> {
  if (all) {
    const pages = await everyPage((page) => hub.tasks({ ...filter, ...page }));
    return { tasks: pages.flatMap(({ tasks }) => tasks), capacity: pages[0]?.capacity ?? [], nextCursor: null };
  }
  if (filter.status ?? filter.search ?? filter.order) return hub.tasks(filter);
  const unfinished = await listTasks(hub, { ...filter, status: 'unfinished' }, true);
  const ended = await hub.tasks({ ...filter, status: 'ended', limit: RECENT });
  // A task that ends between the two questions is in both answers.
  const stillUnfinished = unfinished.tasks.filter((task) => !ended.tasks.some(({ id }) => id === task.id));
  return { ...ended, tasks: [...stillUnfinished, ...ended.tasks] };
}

/** With the ids of the queued tasks, in the order that they should start. */
async function listWithLine(hub: HubClient, filter: Filter, all: boolean): Promise<TaskList & { line: string[] }> {
  const list = await listTasks(hub, filter, all);
  const hasLine = list.tasks.filter(({ status }) => status === 'queued').length > 1;
  const line = hasLine ? (await listTasks(hub, { ...filter, status: 'queued', order: 'line' }, true)).tasks : [];
  return { ...list, line: line.map(({ id }) => id) };
}

async function sayIfPartial(hub: HubClient): Promise<void> {
  if (isRunByModel(process.env) || process.env.LEEWAY_TOKEN || (await hub.whoAmI()).kind !== 'lead') return;
  note(
    "These are only the tasks submitted from this machine's terminals. To see those of its sessions too: leeway login",
  );
}

export function define(command: Command): void {
  command
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES))
    .option(
      '--search <words>',
      'only those with every word in their id, title, reason, machine, lead, account or backlog',
    )
    .option('--machine <name>', 'only on this machine')
    .option('--batch <id>', 'only this batch')
    .option('--backlog <name>', 'only this backlog')
    .option('--lead <id>', "only this lead's")
    .addOption(new Option('--priority <priority>', 'only this priority').choices(PRIORITIES))
    .addOption(
      new Option('--order <order>', 'line lists only what waits, as it should start').choices(['newest', 'line']),
    )
    .option('--all', `every ended task, not only the last ${RECENT}`)
    .addOption(new Option('--watch', 'keep the list up to date').conflicts('json'))
    .addOption(jsonOption())
    .action(async ({ json, all = false, watch: watching, ...filter }: Options) => {
      const isFiltered = Object.keys(filter).length > 0;
      const view = (list: TaskList & { line?: string[] }): string[] =>
        isFiltered && list.tasks.length === 0 ? ['No task matches.'] : tasksView(list, currentScreen());
      if (watching) {
        const hub = new PatientHub();
        await watch(() => hub.ask(async (client) => plainCopy(await listWithLine(client, filter, all))), view);
      } else {
        const hub = await connect();
        show(await (json ? listTasks : listWithLine)(hub, filter, all), { json }, view);
        if (!json) await sayIfPartial(hub);
      }
    });
}
