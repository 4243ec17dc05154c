import { everyItem } from '@leeway/client/paging';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { listByDefault } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { say, show } from '../terminal/output.js';
import { machinesView } from '../views/machines.js';

export const examples = [
  'leeway machines',
  'leeway machines drain laptop',
  'leeway machines resume laptop',
  'leeway machines remove laptop',
];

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
    .description('Revoke its token and drop its connection')
    .action(async (machine: string) => {
      await (await connect()).removeMachine(machine);
      say(`Removed ${machine}. To bring it back, link it again.`);
    });
  listByDefault(command, async (options) => {
    const hub = await connect();
    const machines = await everyItem('machines', (page) => hub.machines(page));
    show({ machines }, options, (plain) => machinesView(plain.machines, currentScreen()));
  });
}
