import { readBackup, readMigrations, restoreBackup } from '@leeway/database';
import { join } from 'node:path';
import { restoreHubFiles } from '../platform/hub-files.js';
import { openStorage, type StorageOptions } from './open-storage.js';

/** Any machine that takes tasks may have run some since the backup. */
const AWAIT_RECOUNTS = `UPDATE "Machine" SET "recountSince" = least("recountSince", $1)
  WHERE "revokedAt" IS NULL AND offer IS NOT NULL`;
const MARK_UNFINISHED = `UPDATE "Task" SET spec = spec || '{"restored": true}' WHERE status IN ('queued', 'running')`;

/** Into a hub that is not running. Answers with when the backup was taken. */
export async function restoreHub(file: string, options: StorageOptions & { replace: boolean }): Promise<string> {
  const backup = await readBackup(file);
  const storage = await openStorage(options);
  try {
    await restoreBackup(storage.pool, backup, readMigrations(join(options.assetsFolder, 'migrations')), {
      replace: options.replace,
      finish: async (client) => {
        await client.query(AWAIT_RECOUNTS, [backup.header.createdAt]);
        await client.query(MARK_UNFINISHED);
      },
    });
    await restoreHubFiles(options.paths.hubFolder, backup.header.files);
    return backup.header.createdAt;
  } finally {
    await storage.close();
  }
}
