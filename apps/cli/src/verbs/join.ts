import { Unreachable } from '@leeway/client/connection-errors';
import { readCredentials } from '@leeway/home/credentials';
import { type HomePaths, homePaths } from '@leeway/home/paths';
import type { Command } from 'commander';
import { rm } from 'node:fs/promises';
import { clientFor } from '../connect.js';
import { joinHub, verifiedAddress } from '../joining.js';
import { reloadAgent } from '../local-agent.js';
import { machineName } from '../machine-name.js';
import { ownCommand } from '../own-command.js';
import { print, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const examples = ['leeway join https://192.168.1.20:7433 KEY --name laptop'];

/** Commands prefer a hub on this machine, so one that has stopped must not hide the one just joined. */
async function forgetStoppedHub(paths: HomePaths): Promise<void> {
  const local = readCredentials(paths.localHub);
  if (!local) return;
  const answer = await clientFor(local)
    .whoAmI()
    .catch((error: unknown) => error);
  if (answer instanceof Unreachable) await rm(paths.localHub);
}

export function define(command: Command): void {
  command
    .argument('<url>', "the hub's address")
    .argument('<key>', 'from leeway link, on the hub')
    .option('--name <name>', "this machine's name there (default: its host name)")
    .action(async (url: string, key: string, { name = machineName() }: { name?: string }) => {
      const paths = homePaths(process.env);
      const address = await withProgress('Reaching the hub', () => verifiedAddress(url, key.trim()));
      const link = await joinHub(address, key.trim(), name, paths);
      await forgetStoppedHub(paths);
      say(`Linked to ${link.url} as ${link.name}.`);
      if (await reloadAgent()) return;
      print([
        'Start its agent, now or at every login:',
        `  ${ownCommand(['agent'])}`,
        `  ${ownCommand(['service', 'install'])}`,
        'It only reports accounts until leeway allow FOLDER lets it run tasks.',
      ]);
    });
}
