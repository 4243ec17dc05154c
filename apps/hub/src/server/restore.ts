import { readBackup, readMigrations, restoreBackup } from '@leeway/database';
import { join } from 'node:path';
import { restoreHubFiles } from '../platform/hub-files.js';
import { openStorage, type StorageOptions } from './open-storage.js';

/** Into a hub that is not running. Answers with when the backup was taken. */
export async function restoreHub(file: string, options: StorageOptions & { replace: boolean }): Promise<string> {
  const backup = await readBackup(file);
  const storage = await openStorage(options);
  try {
    await restoreBackup(storage.pool, backup, readMigrations(join(options.assetsFolder, 'migrations')), options);
    await restoreHubFiles(options.paths.hubFolder, backup.header.files);
    return backup.header.createdAt;
  } finally {
    await storage.close();
  }
}
