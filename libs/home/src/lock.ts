import { closeSync, mkdirSync, openSync } from 'node:fs';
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
