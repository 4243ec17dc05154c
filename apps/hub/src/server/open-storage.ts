import { openEmbeddedStorage, openServerStorage, type Storage } from '@leeway/database';
import { lockFolder } from '@leeway/home/lock';
import { UserError } from '@leeway/home/user-error';
import type { HubOptions } from './hub-options.js';

export type StorageOptions = Pick<HubOptions, 'paths' | 'env' | 'assetsFolder'>;

/** Takes the home's hub folder and opens its database. Closing gives the folder back. */
export async function openStorage({ paths, env, assetsFolder }: StorageOptions): Promise<Storage> {
  const lock = lockFolder(paths.hubFolder);
  if (!lock)
    throw new UserError(`A hub is already running on ${paths.root}: use it, stop it, or set another LEEWAY_HOME.`);
  try {
    const url = env.LEEWAY_DATABASE_URL;
    const storage = await (url ? openServerStorage(url) : openEmbeddedStorage(paths.hubFolder, assetsFolder));
    return { ...storage, close: () => storage.close().finally(() => lock.release()) };
  } catch (error) {
    lock.release();
    throw error;
  }
}
