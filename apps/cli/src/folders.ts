import { UserError } from '@leeway/home/user-error';
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function existingFolder(written: string): string {
  const folder = resolve(written);
  if (written === '' || !isFolder(folder))
    throw new UserError(`"${written}" is not a folder. Check the path, or make it first.`);
  return folder;
}
