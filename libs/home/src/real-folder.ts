import { realpathSync } from 'node:fs';
import { sep } from 'node:path';

/** Where a folder really is, or null if it is not there. */
export function realFolder(folder: string): string | null {
  try {
    return realpathSync.native(`${folder}${sep}`);
  } catch {
    return null;
  }
}
