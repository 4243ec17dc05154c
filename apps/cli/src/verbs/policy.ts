import { accountsCalled } from '@leeway/allocation';
import type { HubClient } from '@leeway/client';
import { realFolder } from '@leeway/home/real-folder';
import { UserError } from '@leeway/home/user-error';
import type { Account, AccountPolicyPatch } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { absolutePath } from '../folders.js';
import { collect, jsonOption, numberFrom } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, note, show } from '../terminal/output.js';
import { dotted } from '../terminal/words.js';

interface Options extends JsonOption {
  keepBack?: number;
  folder?: string[];
  anyFolder?: boolean;
  exclusive?: boolean;
  overage?: boolean;
}

export const examples = [
  'leeway policy',
  'leeway policy personal --keep-back 20',
  'leeway policy work --folder ~/work --exclusive --no-overage',
];

function policyWords({ policy: { keepBackPercent, folders, exclusive, allowOverage } }: Account): string {
  return dotted(
    keepBackPercent > 0 ? `keeps ${keepBackPercent}% back` : 'keeps nothing back',
    folders.length > 0 ? `only in ${folders.join(', ')}` : 'any folder',
    exclusive && 'no other account works there',
    allowOverage ? 'paid overage allowed' : 'no paid overage',
  );
}

async function accountsNamed(hub: HubClient, name: string | undefined): Promise<Account[]> {
  const all = (await hub.workerAccounts()).accounts;
  const accounts = name ? accountsCalled(all, name) : all;
  if (accounts.length > 0) return accounts;
  throw new UserError(
    `There is no account${name ? ` called ${name}` : ''}. leeway accounts lists those that were found.`,
  );
}

/** The hub cannot follow links, and work may name either end of one. */
function spellingsOf(written: string): string[] {
  const folder = absolutePath(written);
  return [...new Set([folder, realFolder(folder) ?? folder])];
}

export function define(command: Command): void {
  command
    .argument('[account]', 'its name')
    .option(
      '--keep-back <percent>',
      'the share of the session and the week that hires leave for you',
      numberFrom(0, 100),
    )
    .option('--folder <path>', 'serve only work in this folder (repeatable)', collect)
    .addOption(new Option('--any-folder', 'serve work anywhere').conflicts('folder'))
    .addOption(
      new Option('--exclusive', 'work in its folders may use only accounts that are fenced to them').conflicts(
        'anyFolder',
      ),
    )
    .option('--no-exclusive', 'other accounts may work in its folders too')
    .option('--overage', 'let work go on past the plan, at a price')
    .option('--no-overage', 'never pay for overage')
    .addOption(jsonOption())
    .action(async (name: string | undefined, options: Options) => {
      const patch: AccountPolicyPatch = {
        keepBackPercent: options.keepBack,
        folders: options.anyFolder ? [] : options.folder?.flatMap(spellingsOf),
        exclusive: options.exclusive,
        allowOverage: options.overage,
      };
      const changes = Object.values<unknown>(patch).some((value) => value !== undefined);
      if (changes && !name) command.error('error: name the account to change');
      const hub = await connect();
      const accounts = changes && name ? [await hub.changePolicy(name, patch)] : await accountsNamed(hub, name);
      show({ accounts }, options, (plain) =>
        table(
          plain.accounts.map((account) => [account.name, account.harness, policyWords(account)]),
          currentScreen(),
        ),
      );
      if (options.folder && options.exclusive === undefined && !options.json && !accounts[0]?.policy.exclusive) {
        note('Other accounts may still work there, as when this one runs out. To keep them out, add --exclusive.');
      }
    });
}
