import type { HubClient } from '@leeway/client';
import { everyItem } from '@leeway/client/paging';
import { readConfig } from '@leeway/home/config';
import { readCredentials } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import type { Machine } from '@leeway/protocol';
import { clientFor } from '../connect.js';
import { consoleLink } from '../console-link.js';
import { ownCommand } from '../own-command.js';
import { showHubRanking } from '../ranking.js';
import { print, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { firstReport, runAgent } from './agent.js';
import type { AgentFlags, HubFlags } from './flags.js';
import { runHub } from './hub.js';
import type { Lifetime } from './lifetime.js';
import { createLogger } from './logger.js';
import { linkToOwnHub } from './own-link.js';
import { welcomeLines } from './welcome.js';

export interface UpFlags extends HubFlags, AgentFlags {
  quiet?: boolean;
}

async function findMachine(hub: HubClient, id: string): Promise<Machine | undefined> {
  const machines = await everyItem('machines', (page) => hub.machines(page));
  return machines.find((machine) => machine.id === id);
}

function nextSteps(machine: Machine | undefined, hasAccounts: boolean): [string, string][] {
  const [folder] = machine?.offer?.folders ?? [];
  const work: [string, string] = folder
    ? ['Submit a task', ownCommand(['run', '--follow', '--cwd', folder, 'Summarise this folder'])]
    : ['Let tasks run in the folder you are in', ownCommand(['allow', '.'])];
  return [
    ['See the ranking again', ownCommand(['usage'])],
    hasAccounts ? work : ['Find out what is missing', ownCommand(['doctor'])],
    ['Add another machine', ownCommand(['link'])],
  ];
}

export async function up(
  { quiet, allow, allowCommands, ...hubFlags }: UpFlags,
  { keep, signal }: Lifetime,
): Promise<void> {
  // A mistake in the config is said before the slow start, and not after it.
  readConfig(process.env);
  const paths = homePaths(process.env);
  const formerUrl = readCredentials(paths.localHub)?.url;
  const level = quiet ? 'info' : 'warn';
  const { url, credentials } = keep(
    await withProgress('Starting the hub', () => runHub(hubFlags, createLogger('hub', level)), 0),
  );
  const link = await linkToOwnHub(credentials, formerUrl, paths);
  const agent = keep(await runAgent({ allow, allowCommands }, createLogger('agent', level)));

  if (!quiet) {
    const hub = clientFor(credentials);
    await withProgress("Reading this machine's accounts", () => firstReport(agent, process.env, signal), 0);
    await showHubRanking(hub);
    const hasAccounts = (await hub.workerAccounts()).accounts.some(({ eligible }) => eligible);
    print(
      welcomeLines((await consoleLink(hub, url)).link, nextSteps(await findMachine(hub, link.machineId), hasAccounts)),
    );
  }
  say(`Leeway is running at ${url}.${quiet ? '' : ' Ctrl-C stops it, not tasks.'}`);
}
