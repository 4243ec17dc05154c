import { isWithin, type WorkFolders } from '@leeway/allocation';
import type { Fence, Machine } from '@leeway/protocol';
import { posix } from 'node:path';
import type { MachineDirectory } from '../machines/machine-directory.js';

type Finder = (machine: Pick<Machine, 'id' | 'offer'>, folder: string | undefined) => WorkFolders;

/**
 * Which folders a fence takes work on a machine to be in. An exclusive folder's work must not get out by running in
 * its project's folder on another machine, or by being handed out by a task. Each machine is worked out once.
 */
export function workFoldersFinder(fences: readonly Fence[], directory: MachineDirectory, parentCwd?: string): Finder {
  const everyProject = fences.some(({ exclusive }) => exclusive)
    ? directory.all().flatMap(({ offer }) => offer?.projects ?? [])
    : [];
  const find: Finder = ({ offer }, folder) => {
    const written = folder && posix.resolve(folder);
    const isInWorktree = written && offer?.worktrees && isWithin(written, offer.worktrees);
    const cwd = (isInWorktree && parentCwd) || written;
    const places = [cwd, parentCwd].filter((place) => place !== undefined);
    const copies = places.flatMap((place) =>
      (offer?.projects ?? [])
        .filter((project) => isWithin(place, project.folder))
        .flatMap((project) => {
          const within = posix.relative(project.folder, place);
          return everyProject
            .filter(({ name }) => name === project.name)
            .map((copy) => posix.join(copy.folder, within));
        }),
    );
    return { cwd, alsoAt: [...new Set([...places, ...copies])] };
  };
  const found = new Map<string, WorkFolders>();
  return (machine, folder) => {
    const work = found.get(machine.id) ?? find(machine, folder);
    found.set(machine.id, work);
    return work;
  };
}
