import type { Machine } from '@leeway/protocol';

export const isInHome = (path: string): boolean => /^~(\/|$)/.test(path);

/** What a path means on these machines. One that starts with `~` may be another folder on each. */
export function foldersAt(path: string, machines: readonly Pick<Machine, 'info'>[]): string[] {
  if (!isInHome(path)) return [path];
  const homes = new Set(machines.flatMap(({ info }) => info?.home ?? []));
  if (homes.size === 0) throw new Error(`No machine has said where its home folder is, so write ${path} in full.`);
  return [...homes].map((home) => home + path.slice(1));
}
