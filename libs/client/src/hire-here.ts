import { fencesOf, isWithin } from '@leeway/allocation/fences';
import { realFolder } from '@leeway/home/real-folder';
import { sourceFolderOf } from '@leeway/home/worktree-paths';
import type { Fence, Hire, HireRequest } from '@leeway/protocol';
import { join, relative } from 'node:path';
import type { HubClient } from './hub-client.js';

/** A folder on this machine as its fence spells it, since the rule follows no links. */
export function asFenced(fences: readonly Fence[], named: string): string {
  const cwd = sourceFolderOf(process.env, realFolder(named) ?? named);
  const around = fences.flatMap(({ folders, exclusive }) =>
    folders.flatMap((written) => {
      const real = realFolder(written);
      return real !== null && isWithin(cwd, real) ? { written, real, exclusive } : [];
    }),
  );
  const [tightest] = around.sort(
    (one, other) => +other.exclusive - +one.exclusive || other.real.length - one.real.length,
  );
  return tightest ? join(tightest.written, relative(tightest.real, cwd)) : cwd;
}

/** Hires for a folder on this machine. */
export async function hireHere(hub: HubClient, { cwd = process.cwd(), ...request }: HireRequest): Promise<Hire> {
  const fences = fencesOf((await hub.workerAccounts()).accounts);
  return hub.hire({ ...request, cwd: asFenced(fences, cwd) });
}
