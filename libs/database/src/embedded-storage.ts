import { UserError } from '@leeway/home/user-error';
import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { pglitePool } from './pglite-pool.js';
import { openDurablePglite } from './pglite.js';
import type { Storage } from './storage.js';

/** Two segments of the write-ahead log. With less, a checkpoint may fail, and that stops PostgreSQL. */
const CHECKPOINT_ROOM_BYTES = 32 * 2 ** 20;

function isNearlyFull(folder: string): boolean {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize < CHECKPOINT_ROOM_BYTES;
}

/** The caller must hold `hubFolder`'s lock: PGlite has none, and two writers lose rows. */
export async function openEmbeddedStorage(hubFolder: string, assetsFolder: string): Promise<Storage> {
  const folder = join(hubFolder, 'database');
  const explain = (cause: unknown): string =>
    isNearlyFull(hubFolder)
      ? `The disk that holds ${hubFolder} is full. Nothing stored is lost: free some space and start the hub again.`
      : `The database in ${folder} failed (${String(cause)}). Start the hub again; if this repeats, move that folder aside and use leeway restore.`;

  const pglite = await openDurablePglite(folder, join(assetsFolder, 'empty-database.tgz')).catch((cause: unknown) => {
    throw cause instanceof UserError ? cause : new UserError(explain(cause), { cause });
  });
  const pool = pglitePool(pglite);
  return {
    pool,
    crashed: panicOf(pool).then(explain),
    async tidy() {
      if (isNearlyFull(hubFolder)) return;
      await pool.query('VACUUM (ANALYZE)');
      await pool.query('CHECKPOINT');
    },
    async close() {
      await pool.end();
      await pglite.close();
    },
  };
}

/** After a panic, a server restarts by itself. PGlite instead leaves every later query unanswered. */
function panicOf(pool: pg.Pool): Promise<unknown> {
  return new Promise((resolve) => {
    pool.on('connect', (client) => {
      client.on('error', resolve);
      client.connection.on('errorMessage', (error: pg.DatabaseError) => {
        if (error.severity === 'PANIC' || error.severity === 'FATAL') resolve(error);
      });
    });
  });
}
