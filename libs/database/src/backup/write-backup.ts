import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import pg from 'pg';
import { inTransaction } from '../transaction.js';
import { BACKUP_FORMAT, BACKUP_VERSION, type BackupHeader, type BackupLine } from './format.js';
import { tablesInOrder } from './tables.js';

/** Small, since one row may hold a long prompt or a slice of log. */
const ROWS_PER_LINE = 100;

/** One consistent moment of the whole database. The embedded one serves nothing else meanwhile. */
export async function writeBackup(pool: pg.Pool, files: BackupHeader['files'], output: Writable): Promise<void> {
  await inTransaction(
    pool,
    (client) => pipeline(asText(linesOf(client, files)), createGzip(), output),
    'REPEATABLE READ',
  );
}

async function* linesOf(client: pg.ClientBase, files: BackupHeader['files']): AsyncIterable<BackupHeader | BackupLine> {
  const applied = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations ORDER BY 1',
  );
  const migrations = applied.rows.map(({ name }) => name);
  yield { format: BACKUP_FORMAT, version: BACKUP_VERSION, createdAt: new Date().toISOString(), migrations, files };

  for (const table of await tablesInOrder(client)) {
    await client.query(`DECLARE dump NO SCROLL CURSOR FOR SELECT each::text FROM ${pg.escapeIdentifier(table)} each`);
    for (;;) {
      const { rows } = await client.query<{ each: string }>(`FETCH ${ROWS_PER_LINE} FROM dump`);
      if (rows.length === 0) break;
      yield { table, rows: rows.map(({ each }) => each) };
    }
    await client.query('CLOSE dump');
  }
  yield { end: true };
}

async function* asText(lines: AsyncIterable<unknown>): AsyncIterable<string> {
  for await (const line of lines) yield `${JSON.stringify(line)}\n`;
}
