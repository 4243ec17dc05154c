import { everyItem } from '@leeway/client/paging';
import { type Credentials, type MachineLink, readMachineLink } from '@leeway/home/credentials';
import type { HomePaths } from '@leeway/home/paths';
import { writePrivateJson } from '@leeway/home/private-file';
import { UserError } from '@leeway/home/user-error';
import { rm } from 'node:fs/promises';
import { clientFor } from '../connect.js';
import { joinHub } from '../joining.js';
import { machineName } from '../machine-name.js';

/** Links this machine to the hub that runs on it, or brings the link's address up to date. */
export async function linkToOwnHub(
  owner: Credentials,
  formerUrl: string | undefined,
  paths: HomePaths,
): Promise<MachineLink> {
  const hub = clientFor(owner);
  const link = readMachineLink(paths.link);
  const machines = await everyItem('machines', (page) => hub.machines(page));
  const known = machines.find(({ id }) => id === link?.machineId);

  if (link && known && known.status !== 'revoked') {
    const current = { ...link, url: owner.url, certificate: owner.certificate };
    await writePrivateJson(paths.link, current);
    return current;
  }
  if (link && !known && link.url !== formerUrl && link.url !== owner.url) {
    // Left in place, it would send this machine's commands to a hub that is not running.
    await rm(paths.localHub);
    throw new UserError(
      `This machine is linked to the hub at ${link.url}: run leeway agent, or delete ${paths.link} to leave it.`,
    );
  }
  const taken = new Set(machines.filter(({ status }) => status !== 'revoked').map(({ name }) => name));
  let name = machineName();
  for (let number = 2; taken.has(name); number++) name = `${machineName()}-${number}`;
  return joinHub(owner, (await hub.createJoinKey()).key, name, paths);
}
