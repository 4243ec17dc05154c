import { PGlite } from '@electric-sql/pglite';
import { runMigrations } from 'bullmq';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { create as pack } from 'tar';
import manifest from '../package.json' with { type: 'json' };

const CACHE = 'node_modules/.cache';

/**
 * BullMQ asks only for `query`, and sends several statements in one.
 * @param {PGlite} pglite
 * @returns {import('bullmq').PgQueryable}
 */
const queryable = (pglite) => ({
  query: async (text, values) =>
    /** @type {never} */ (values ? await pglite.query(text, [...values]) : (await pglite.exec(text)).at(-1)),
});

/**
 * What a new hub unpacks, in place of an initdb that takes seconds and most of a gigabyte. It was shut down cleanly, so
 * it opens without a recovery.
 * @returns {Promise<string>} its path
 */
export async function emptyDatabase() {
  const { '@electric-sql/pglite': pgliteVersion, bullmq } = manifest.devDependencies;
  const file = `${CACHE}/empty-database-${pgliteVersion}-${bullmq}.tgz`;
  if (existsSync(file)) return file;
  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${CACHE}/empty-database-`);
  const pglite = await PGlite.create(`${draft}/database`);
  await runMigrations(queryable(pglite));
  // The templates are two thirds of its files, and a hub never creates a database.
  for (const template of ['template0', 'template1']) {
    await pglite.exec(`ALTER DATABASE ${template} IS_TEMPLATE false`);
    await pglite.exec(`DROP DATABASE ${template}`);
  }
  await pglite.close();
  await pack({ file: `${draft}/packed`, cwd: `${draft}/database`, gzip: true, portable: true }, ['.']);
  await rename(`${draft}/packed`, file);
  await rm(draft, { recursive: true });
  return file;
}
