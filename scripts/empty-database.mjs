import { PGlite } from '@electric-sql/pglite';
import { runMigrations } from 'bullmq';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { create as pack } from 'tar';
import { tsImport } from 'tsx/esm/api';
import manifest from '../package.json' with { type: 'json' };

const CACHE = 'node_modules/.cache';

/** @type {typeof import('../libs/database/src/migrate.js')} */
const { migrate, readMigrations } = await tsImport('../libs/database/src/migrate.ts', import.meta.url);
/** @type {typeof import('../libs/database/src/pglite-pool.js')} */
const { pglitePool } = await tsImport('../libs/database/src/pglite-pool.ts', import.meta.url);

/**
 * What a new hub unpacks, in place of an initdb and migrations that take seconds and most of a gigabyte. It was shut
 * down cleanly, so it opens without a recovery.
 * @returns {Promise<string>} its path
 */
export async function emptyDatabase() {
  const { '@electric-sql/pglite': pgliteVersion, bullmq } = manifest.devDependencies;
  const migrations = readMigrations('prisma/migrations');
  const file = `${CACHE}/empty-database-${hash('sha1', JSON.stringify([pgliteVersion, bullmq, migrations]))}.tgz`;
  if (existsSync(file)) return file;
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${CACHE}/empty-database-`);
  const pglite = await PGlite.create(`${draft}/database`);
  const pool = pglitePool(pglite);
  await migrate(pool, migrations);
  await runMigrations(pool);
  // The templates are two thirds of its files, and a hub never creates a database.
  for (const template of ['template0', 'template1']) {
    await pool.query(`ALTER DATABASE ${template} IS_TEMPLATE false`);
    await pool.query(`DROP DATABASE ${template}`);
  }
  await pool.end();
  await pglite.close();
  await pack({ file: `${draft}/packed`, cwd: `${draft}/database`, gzip: true, portable: true }, ['.']);
  await rename(`${draft}/packed`, file);
  await rm(draft, { recursive: true });
  return file;
}
