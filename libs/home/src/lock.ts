import { closeSync, mkdirSync, openSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';

export interface FolderLock {
  /** A child that inherits it holds the lock too, for as long as it lives. */
  descriptor: number;
  release(): void;
}

/** Null if another process has the folder. The kernel holds the lock, so `kill -9` leaves none behind. */
export function lockFolder(folder: string): FolderLock | null {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const descriptor = openSync(join(folder, 'lock'), 'a', 0o600);
  const release = (): void => {
    closeSync(descriptor);
  };
  if (tryLock(descriptor)) return { descriptor, release };
  release();
  return null;
}

/** Whether another program holds `flock` on the file. */
export async function isHeld(file: string): Promise<boolean> {
  const handle = await open(file, 'r+').catch(() => null);
  if (!handle) return false;
  try {
    // On Linux `tryLock` takes another kind of lock, which does not see this one.
    if (process.platform !== 'linux') return !tryLock(handle.fd);
    const { ino } = await handle.stat({ bigint: true });
    return new RegExp(`FLOCK .* \\w+:\\w+:${ino} `).test(await readFile('/proc/locks', 'utf8'));
  } finally {
    await handle.close();
  }
}
