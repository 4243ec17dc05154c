import type { HubClient } from '@leeway/client';
import { everyPage } from '@leeway/client/paging';
import type { TaskList, TaskQuery } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { PatientHub } from '../patient-hub.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { plainCopy } from '../terminal/plain.js';
import { watch } from '../terminal/watch.js';
import { tasksView } from '../views/tasks.js';

type Filter = Pick<TaskQuery, 'status' | 'machine' | 'batch' | 'lead'>;

const STATUSES = ['queued', 'running', 'done', 'failed', 'stopped', 'skipped', 'lost', 'unfinished', 'ended'];
const RECENT = 10;

export const examples = ['leeway tasks', 'leeway tasks --watch', 'leeway tasks --status failed --json'];

async function listTasks(hub: HubClient, filter: Filter, all: boolean): Promise<TaskList> {
  if (all) {
    const pages = await everyPage((page) => hub.tasks({ ...filter, ...page }));
    return { tasks: pages.flatMap(({ tasks }) => tasks), capacity: pages[0]?.capacity ?? [], nextCursor: null };
  }
  if (filter.status) return hub.tasks(filter);
  const unfinished = await listTasks(hub, { ...filter, status: 'unfinished' }, true);
  const ended = await hub.tasks({ ...filter, status: 'ended', limit: RECENT });
  // A task that ends between the two questions is in both answers.
  const stillUnfinished = unfinished.tasks.filter((task) => !ended.tasks.some(({ id }) => id === task.id));
  return { ...ended, tasks: [...stillUnfinished, ...ended.tasks] };
}

export function define(command: Command): void {
  command
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES))
    .option('--machine <name>', 'only on this machine')
    .option('--batch <id>', 'only this batch')
    .option('--lead <id>', "only this lead's")
    .option('--all', `every ended task, not only the last ${RECENT}`)
    .addOption(new Option('--watch', 'keep the list up to date').conflicts('json'))
    .addOption(jsonOption())
    .action(
      async ({
        json,
        all = false,
        watch: watching,
        ...filter
      }: Filter & JsonOption & { all?: boolean; watch?: boolean }) => {
        const view = (list: TaskList): string[] => tasksView(list, currentScreen());
        if (watching) {
          const hub = new PatientHub();
          await watch(() => hub.ask(async (client) => plainCopy(await listTasks(client, filter, all))), view);
        } else {
          show(await listTasks(await connect(), filter, all), { json }, view);
        }
      },
    );
}
