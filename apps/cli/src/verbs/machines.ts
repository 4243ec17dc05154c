import { everyItem } from '@leeway/client/paging';
import { UserError } from '@leeway/home/user-error';
import type { Command } from 'commander';
import { connect } from '../connect.js';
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

export function define(command: Command): void {
  command
    .command('drain <machine>')
    .description('Send it no more work, and move what has not started')
    .action(async (machine: string) => {
      const { name } = await (await connect()).changeMachine(machine, { draining: true });
      say(`Draining ${name}: what runs there goes on, and nothing new starts.`);
    });
  command
    .command('resume <machine>')
    .description('Send a drained machine work again')
    .action(async (machine: string) => {
      const { name } = await (await connect()).changeMachine(machine, { draining: false });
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
