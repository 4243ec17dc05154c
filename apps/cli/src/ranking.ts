import type { HubClient } from '@leeway/client';
import type { Usage } from '@leeway/protocol';
import { ownCommand } from './own-command.js';
import { currentScreen } from './terminal/layout.js';
import { type JsonOption, show } from './terminal/output.js';
import { noAccountsView, type Search, usageView } from './views/usage.js';

/** The ranking, or where Leeway looked if it found nothing to rank. */
export async function showRanking(
  usage: Usage,
  searches: () => Promise<Search[]>,
  options: JsonOption = {},
): Promise<void> {
  if (options.json || usage.accounts.length > 0) show(usage, options, (plain) => usageView(plain, currentScreen()));
  else show(await searches(), options, (plain) => noAccountsView(plain, ownCommand(['demo'], '')));
}

export async function showHubRanking(hub: HubClient, options: JsonOption & { machine?: string } = {}): Promise<void> {
  const searches = async (): Promise<Search[]> =>
    (await hub.machines()).machines.flatMap(({ name, info }) =>
      info && (options.machine ?? name) === name ? [{ machine: name, folders: info.searched }] : [],
    );
  await showRanking(await hub.usage({ machine: options.machine }), searches, options);
}
