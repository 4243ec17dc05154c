import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { homeOf } from './environment.js';
import type { Discovery, HarnessSetup, Profile } from './harness.js';
import { oneLine } from './text.js';
import type { CliFacts } from './cli-facts.js';

const LABEL_CHARACTERS = 60;

export function defaultFolder(vendor: CliFacts, home: string): string {
  return join(home, `.${vendor.name}`);
}

export function isProfile(vendor: CliFacts, folder: string, home: string): boolean {
  return vendor.markerFiles(folder, home).some((file) => existsSync(file));
}

/** A folder that the owner listed is kept even when it holds no profile, so that its report can say so. */
export async function discover(vendor: CliFacts, setup: HarnessSetup): Promise<Discovery> {
  const home = homeOf(setup.env);
  const standard = defaultFolder(vendor, home);
  const listed = setup.profileFolders?.[vendor.name] ?? [];
  const selected = setup.env[vendor.folderVariable];
  const named = [...listed, ...(selected ? [selected.startsWith('/') ? selected : resolve(selected)] : [])];
  const candidates = [standard, ...(await siblingsOf(standard, home)), ...named].filter(
    (folder) => listed.includes(folder) || isProfile(vendor, folder, home),
  );

  const byRealFolder = new Map<string, Profile>();
  for (const folder of candidates) {
    const realFolder = await realpath(folder).catch(() => resolve(folder));
    const known = byRealFolder.get(realFolder);
    if (!known) {
      const label = folder === standard ? 'default' : labelFor(vendor, folder);
      byRealFolder.set(realFolder, { harness: vendor.name, label: unused(label, [...byRealFolder.values()]), folder });
    } else if (known.folder !== standard && named.includes(folder)) {
      known.folder = folder;
    }
  }
  return { profiles: [...byRealFolder.values()], searched: [...new Set([standard, `${standard}-*`, ...named])] };
}

async function siblingsOf(standard: string, home: string): Promise<string[]> {
  const names = await readdir(home).catch(() => []);
  return names
    .map((name) => join(home, name))
    .filter((folder) => folder.startsWith(`${standard}-`))
    .sort();
}

function labelFor(vendor: CliFacts, folder: string): string {
  const bare = basename(folder).replace(new RegExp(`^\\.?(${vendor.name}-)?`), '');
  return oneLine(bare, LABEL_CHARACTERS) || vendor.name;
}

function unused(wanted: string, others: Profile[]): string {
  let label = wanted;
  for (let copy = 2; others.some((other) => other.label === label); copy++) label = `${wanted}-${copy}`;
  return label;
}
