import { HubRefusal } from '@leeway/client';
import { isRunByModel } from '@leeway/client/find-hub';
import { type Login, readLogin, readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import { writePrivateJson } from '@leeway/home/private-file';
import { UserError } from '@leeway/home/user-error';
import type { Command } from 'commander';
import { clientFor, connect } from '../connect.js';
import { revokeLogin } from '../logins.js';
import { jsonOption } from '../options.js';
import { type JsonOption, say, show } from '../terminal/output.js';
import { fromNow } from '../terminal/words.js';

export const examples = ['leeway login', 'leeway login lwk_…'];

function unlessHubIsOld(error: unknown): never {
  const isOld = error instanceof HubRefusal && error.problem.code === 'not_found';
  throw isOld ? new UserError('This hub is too old for leeway login. Upgrade Leeway there.') : error;
}

async function printKey(options: JsonOption): Promise<void> {
  const hub = await connect();
  if ((await hub.whoAmI()).kind !== 'owner') {
    throw new UserError("Logging in takes a key. Run leeway login on the hub's machine, then run what it prints here.");
  }
  const key = await hub.createLoginKey().catch(unlessHubIsOld);
  show({ ...key, command: `leeway login ${key.key}` }, options, ({ command, expiresAt }) => [
    `You are the owner here. To be so on another linked machine, run this there. It works once, and expires ${fromNow(expiresAt, Date.now())}.`,
    '',
    `  ${command}`,
  ]);
}

async function logIn(key: string): Promise<void> {
  const paths = homePaths(process.env);
  const link = readMachineLink(paths.link);
  if (!link) throw new UserError("This machine has joined no hub. Run leeway link on the hub's machine first.");
  if (isRunByModel(process.env))
    throw new UserError('Log in from a terminal of your own, outside any session or task.');
  const earlier = readLogin(paths.login);
  const { id: tokenId, token } = await clientFor(link).logIn(key).catch(unlessHubIsOld);
  await writePrivateJson(paths.login, { url: link.url, token, tokenId, machineId: link.machineId } satisfies Login);
  if (earlier) await revokeLogin(earlier, link);
  say(`You are the owner in the terminals of ${link.name}. Its sessions and tasks are not. To undo: leeway logout`);
}

export function define(command: Command): void {
  command
    .argument('[key]', "from leeway login on the hub's machine")
    .addOption(jsonOption())
    .action((key: string | undefined, options: JsonOption) => (key === undefined ? printKey(options) : logIn(key)));
}
