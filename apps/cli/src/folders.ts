import { expandHome } from '@leeway/home/config-file';
import { UserError } from '@leeway/home/user-error';
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A `~` that was quoted, or came after `=`, reaches the command as it is. */
export function absolutePath(written: string): string {
  return resolve(expandHome(written, homedir()));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function existingFolder(written: string): string {
  const folder = absolutePath(written);
  if (written === '' || !isFolder(folder))
    throw new UserError(`"${written}" is not a folder. Check the path, or make it first.`);
  return folder;
}
