import { HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { type MachineLink, readCredentials, readMachineLink } from '@leeway/home/credentials';
import { type HomePaths, homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { type Command, Option } from 'commander';
import { rm } from 'node:fs/promises';
import { clientFor } from '../connect.js';
import { followHub, joinHub, verifiedAddress } from '../joining.js';
import { reloadAgent } from '../local-agent.js';
import { machineName } from '../machine-name.js';
import { ownCommand } from '../own-command.js';
import { print, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const examples = [
  'leeway join https://192.168.1.20:7433 KEY --name laptop',
  'leeway join https://192.168.1.31:7433 --moved',
];

/** Commands prefer a hub on this machine, so one that has stopped must not hide the one just joined. */
async function forgetStoppedHub(paths: HomePaths): Promise<void> {
  const local = readCredentials(paths.localHub);
  if (!local) return;
  const answer = await clientFor(local)
    .whoAmI()
    .catch((error: unknown) => error);
  if (answer instanceof Unreachable) await rm(paths.localHub);
}

interface JoinOptions {
  name?: string;
  moved?: boolean;
}

async function join(url: string, key: string | undefined, { name, moved }: JoinOptions): Promise<MachineLink> {
  const paths = homePaths(process.env);
  if (moved) return followHub(url, key, paths);
  if (!key) throw new UserError('Add the key from leeway link, or --moved if this is the same hub at a new address.');
  return joinHub(await verifiedAddress(url, key), key, name ?? machineName(), paths).catch((cause: unknown) => {
    const mayBeThisOne =
      cause instanceof HubRefusal && cause.problem.code === 'name_taken' && readMachineLink(paths.link);
    if (!mayBeThisOne) throw cause;
    throw new UserError(`${cause.problem.detail} If it is this machine and the hub has moved, pass --moved.`, {
      cause,
    });
  });
}

export function define(command: Command): void {
  command
    .argument('<url>', "the hub's address")
    .argument('[key]', 'from leeway link, on the hub')
    .option('--name <name>', "this machine's name there (default: its host name)")
    .addOption(new Option('--moved', 'the same hub at a new address: keep this machine and its work').conflicts('name'))
    .action(async (url: string, key: string | undefined, options: JoinOptions) => {
      const link = await withProgress('Reaching the hub', () => join(url, key?.trim(), options));
      await forgetStoppedHub(homePaths(process.env));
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
