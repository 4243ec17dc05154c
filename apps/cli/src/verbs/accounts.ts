import type { HarnessName } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { Argument, type Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, listByDefault } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { accountsView } from '../views/accounts.js';

export const examples = [
  'leeway accounts',
  'leeway accounts add claude side',
  'leeway accounts add codex team --share -- --device-auth',
  'leeway accounts rename ada personal',
];

export function define(command: Command): void {
  command
    .command('add')
    .description("Make a profile on this machine, and run the vendor's own sign-in there")
    .addArgument(new Argument('<harness>').choices(HARNESS_NAMES))
    .argument('<name>')
    .argument('[arguments...]', "for the vendor's sign-in, after --")
    .option('--share', "take the default profile's settings, skills and MCP servers, without asking")
    .option('--no-share', 'start empty')
    .action(async (harness: HarnessName, name: string, args: string[], options: { share?: boolean }) => {
      const { addAccount } = await import('../setup/add-account.js');
      await addAccount(harness, name, args, options);
    });
  command
    .command('rename <account> <name>')
    .description('Give an account another name, everywhere in the fleet')
    .addOption(jsonOption())
    .action(async (account: string, name: string, options: JsonOption) => {
      const renamed = await (await connect()).renameAccount(account, name);
      show(renamed, options, (plain) => [`It is now called ${plain.name}.`]);
    });
  listByDefault(command, async (options) => {
    const { accounts } = await (await connect()).workerAccounts();
    show({ accounts }, options, (plain) => accountsView(plain.accounts, currentScreen()));
  });
}
