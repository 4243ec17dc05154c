import { fencesOf, isWithin } from '@leeway/allocation';
import { realFolder } from '@leeway/home/real-folder';
import { sourceFolderOf } from '@leeway/home/worktree-paths';
import type { Hire, HireRequest } from '@leeway/protocol';
import { join, relative } from 'node:path';
import type { HubClient } from './hub-client.js';

/** Hires for a folder on this machine. The hub cannot follow links, so the folder is spelt as its fence spells it. */
export async function hireHere(hub: HubClient, { cwd: named = process.cwd(), ...request }: HireRequest): Promise<Hire> {
  const cwd = sourceFolderOf(process.env, realFolder(named) ?? named);
  const fences = fencesOf((await hub.workerAccounts()).accounts);
  const around = fences.flatMap(({ folders, exclusive }) =>
    folders.flatMap((written) => {
      const real = realFolder(written);
      return real !== null && isWithin(cwd, real) ? { written, real, exclusive } : [];
    }),
  );
  const [tightest] = around.sort(
    (one, other) => +other.exclusive - +one.exclusive || other.real.length - one.real.length,
  );
  return hub.hire({ ...request, cwd: tightest ? join(tightest.written, relative(tightest.real, cwd)) : cwd });
}
