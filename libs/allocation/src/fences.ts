// Only allowed accounts see the work. The hub asks this of paths as they are written, and a machine asks again of real ones.
import type { AccountPolicy, Fence } from '@leeway/protocol';
import type { Obstacle } from './obstacles.js';

/** Every path here is absolute, with no `.` or `..` in it. */
export interface WorkFolders {
  /** Left out when nobody has said where the work is. */
  cwd?: string;
  /** Other places that the same work belongs to, such as its project's folder on another machine. */
  alsoAt?: readonly string[];
}

export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, '/'));
}

export function fencesOf(accounts: readonly { id: string; name: string; policy: AccountPolicy }[]): Fence[] {
  return accounts.flatMap(({ id, name, policy: { folders, exclusive } }) =>
    folders.length > 0 ? { accountId: id, accountName: name, folders, exclusive } : [],
  );
}

/** Why the account may not see the work. With no account, why a model that is not on the machine may not. */
export function fenceAgainst(fences: readonly Fence[], accountId: string | null, work: WorkFolders): Obstacle | null {
  const { cwd, alsoAt = [] } = work;
  const own = fences.find((fence) => fence.accountId === accountId)?.folders ?? [];
  if (own.length > 0 && !own.some((folder) => cwd !== undefined && isWithin(cwd, folder))) {
    return { kind: 'fenced', words: `fenced to work in ${own.join(', ')}` };
  }
  const places = cwd === undefined ? alsoAt : [cwd, ...alsoAt];
  // A fence around the whole home folder is no fence around the employer's folder in it.
  const shutsOut = (closed: string): boolean =>
    places.some(
      (place) => isWithin(place, closed) && !own.some((mine) => isWithin(mine, closed) && isWithin(place, mine)),
    );
  for (const { accountName, folders, exclusive } of fences) {
    const closed = exclusive && folders.find(shutsOut);
    if (closed)
      return { kind: 'fenced', words: `work in ${closed} is only for accounts fenced to it, such as ${accountName}` };
  }
  return null;
}

/** All that a machine needs to judge one attempt. */
export function fencesBearingOn(fences: readonly Fence[], accountId: string | null): Fence[] {
  return fences.filter((fence) => fence.exclusive || fence.accountId === accountId);
}
