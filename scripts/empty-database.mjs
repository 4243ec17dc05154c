import { PGlite } from '@electric-sql/pglite';
import { existsSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { mkdir } from 'node:fs/promises';
import manifest from '../package.json' with { type: 'json' };

/**
 * A packed database straight after initdb, which takes seconds and most of a gigabyte: done once, here.
 * @returns {Promise<string>} its path
 */
export async function emptyDatabase() {
  const file = `node_modules/.cache/empty-database-${manifest.devDependencies['@electric-sql/pglite']}.tgz`;
  if (existsSync(file)) return file;
  const pglite = await PGlite.create();
  const packed = await pglite.dumpDataDir('gzip');
  await pglite.close();
  await mkdir('node_modules/.cache', { recursive: true });
  await writeFileAtomic(file, Buffer.from(await packed.arrayBuffer()));
  return file;
}
