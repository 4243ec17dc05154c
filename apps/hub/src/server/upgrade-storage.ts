import { isBehind, migrate, readMigrations, type Storage, writeBackup } from '@leeway/database';
import { UserError } from '@leeway/home/user-error';
import { VERSION } from '@leeway/home/version';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readHubFiles } from '../platform/hub-files.js';
import type { HubOptions } from './hub-options.js';

/** Migrates the database. An embedded one is backed up first, since that is the only way back to an older version. */
export async function upgradeStorage(
  { pool }: Storage,
  { paths, env, assetsFolder, logger }: HubOptions,
): Promise<void> {
  const migrations = readMigrations(join(assetsFolder, 'migrations'));
  if (!env.LEEWAY_DATABASE_URL && (await isBehind(pool, migrations))) {
    const file = join(paths.hubFolder, `before-${VERSION}.gz`);
    const partial = `${file}.partial`;
    try {
      await writeBackup(pool, readHubFiles(paths.hubFolder), createWriteStream(partial, { mode: 0o600, flush: true }));
      await rename(partial, file);
    } catch (cause) {
      await rm(partial, { force: true });
      const { message } = cause as Error;
      throw new UserError(
        `The backup before this upgrade failed (${message}), so nothing was changed. Fix that, and start again.`,
        { cause },
      );
    }
    logger.warn(`Upgrading the database. A backup of it as it was is in ${file}.`);
  }
  await migrate(pool, migrations);
}
