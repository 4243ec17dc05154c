import { everyItem } from '@leeway/client/paging';
import { isRunByModel } from '@leeway/client/find-hub';
import { readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import type { Machine } from '@leeway/protocol';
import type { Command } from 'commander';
import { clientFor, connect } from '../connect.js';
import { listByDefault } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { agrees } from '../terminal/agrees.js';
import { note, say, show } from '../terminal/output.js';
import { counted } from '../terminal/words.js';
import { machinesView } from '../views/machines.js';

export const examples = [
  'leeway machines',
  'leeway machines drain laptop',
  'leeway machines resume laptop',
  'leeway machines remove laptop',
];

const TASKS_NAMED = 10;

async function remove(machine: string, { yes }: { yes?: boolean }): Promise<void> {
  const hub = await connect();
  const machines = await everyItem('machines', (page) => hub.machines(page));
  const linked = machines.find(({ id, name, status }) => [id, name].includes(machine) && status !== 'revoked');
  if (linked) {
    const tasks = await everyItem('tasks', (page) =>
      hub.tasks({ ...page, machine: linked.name, status: 'unfinished' }),
    );
    if (tasks.length > 0) {
      const fate = linked.connected
        ? 'Removing it stops them.'
        : 'It is not connected, so they cannot be stopped, and how they end will not be known.';
      note(`${linked.name} has ${counted(tasks.length, 'unfinished task')}:`);
      for (const { id, status, title } of tasks.slice(0, TASKS_NAMED)) note(`  ${id}  ${status}  ${title}`);
      note(`${fate} To let them finish first: leeway machines drain ${linked.name}`);
      if (!yes && !(await agrees(process.stdin, process.stderr, 'Remove it?')))
        throw new UserError('Nothing was changed.');
    }
  }
  await hub.removeMachine(machine);
  say(linked ? `Removed ${machine}. To bring it back, link it again.` : `Cleared ${machine} from the list.`);
}

/** A person needs no login to drain the machine that they sit at: its own token will do. */
async function setDraining(machine: string | undefined, draining: boolean): Promise<Machine> {
  const { env } = process;
  const link = readMachineLink(homePaths(env).link);
  const target = machine ?? link?.name;
  if (target === undefined) throw new UserError('This machine has joined no hub, so name one: see leeway machines');
  try {
    return await (await connect()).changeMachine(target, { draining });
  } catch (error) {
    const isOwn = link && [link.name, link.machineId].includes(target);
    if (!isOwn || isRunByModel(env) || env.LEEWAY_TOKEN || env.LEEWAY_URL) throw error;
    return clientFor(link).changeMachine(link.machineId, { draining });
  }
}

export function define(command: Command): void {
  command
    .command('drain [machine]')
    .description('Send it no more work, and move what has not started. Default: this machine')
    .action(async (machine: string | undefined) => {
      const { name } = await setDraining(machine, true);
      say(`Draining ${name}: what runs there goes on, and nothing new starts.`);
    });
  command
    .command('resume [machine]')
    .description('Send a drained machine work again. Default: this machine')
    .action(async (machine: string | undefined) => {
      const { name } = await setDraining(machine, false);
      say(`${name} takes work again.`);
    });
  command
    .command('remove <machine>')
    .description('Stop its tasks and revoke its token. Once more clears it from the list')
    .option('-y, --yes', 'do not ask, though it has unfinished tasks')
    .action(remove);
  listByDefault(command, async (options) => {
    const hub = await connect();
    const machines = await everyItem('machines', (page) => hub.machines(page));
    show({ machines }, options, (plain) => machinesView(plain.machines, currentScreen()));
  });
}
