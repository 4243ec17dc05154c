import type { HubClient } from '@leeway/client';
import { UserError } from '@leeway/home/user-error';
import type { Usage, UsageQuery } from '@leeway/protocol';
import { ownCommand } from './own-command.js';
import { currentScreen } from './terminal/layout.js';
import { type JsonOption, show } from './terminal/output.js';
import { noAccountsView, type Search, usageView } from './views/usage.js';

/** The ranking, or where Leeway looked if it found nothing to rank. */
export async function showRanking(
  usage: Usage,
  searches: () => Promise<Search[]>,
  options: JsonOption & UsageQuery = {},
): Promise<void> {
  if (options.model && !options.json && usage.accounts.length === 0)
    throw new UserError(`No account${options.machine ? ` on ${options.machine}` : ''} runs ${options.model}.`);
  if (options.json || usage.accounts.length > 0) show(usage, options, (plain) => usageView(plain, currentScreen()));
  else show(await searches(), options, (plain) => noAccountsView(plain, ownCommand(['demo'], '')));
}

export async function showHubRanking(hub: HubClient, options: JsonOption & UsageQuery = {}): Promise<void> {
  const searches = async (): Promise<Search[]> =>
    (await hub.machines()).machines.flatMap(({ name, info }) =>
      info && (options.machine ?? name) === name ? [{ machine: name, folders: info.searched }] : [],
    );
  await showRanking(await hub.usage({ machine: options.machine, model: options.model }), searches, options);
}
