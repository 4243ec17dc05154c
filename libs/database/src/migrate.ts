import { UserError } from '@leeway/home/user-error';
import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { inTransaction } from './transaction.js';

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

/** Prisma's own lock and table, so that `prisma migrate status` agrees with what is applied here. */
const PRISMA_LOCK = 72707369;
const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY,
  checksum varchar(64) NOT NULL,
  finished_at timestamptz,
  migration_name varchar(255) NOT NULL,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
)`;

export function readMigrations(folder: string): Migration[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort()
    .map((name) => {
      const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}

/** Applies what is missing, all or nothing. Hubs that start together take turns. */
export async function migrate(pool: pg.Pool, migrations: readonly Migration[]): Promise<void> {
  await inTransaction(pool, (client) => applyMigrations(client, migrations));
}

/** Whether it holds an earlier version's data, which `migrate` would change. */
export async function isBehind(pool: pg.Pool, migrations: readonly Migration[]): Promise<boolean> {
  if (!(await hasLedger(pool))) return false;
  const { rows } = await pool.query<{ name: string }>('SELECT migration_name AS name FROM public._prisma_migrations');
  const isKnown = rows.every((row) => migrations.some(({ name }) => name === row.name));
  return isKnown && rows.length < migrations.length;
}

export async function hasLedger(client: pg.Pool | pg.ClientBase): Promise<boolean> {
  const ledger = await client.query(
    "SELECT FROM pg_tables WHERE schemaname = 'public' AND tablename = '_prisma_migrations'",
  );
  return ledger.rowCount !== 0;
}

export async function applyMigrations(client: pg.ClientBase, migrations: readonly Migration[]): Promise<void> {
  await client.query(`SELECT pg_advisory_xact_lock(${PRISMA_LOCK}); ${CREATE_LEDGER}`);
  const { rows: applied } = await client.query<Omit<Migration, 'sql'>>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  for (const { name, checksum } of applied) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new UserError(
        `This database was written by a newer Leeway (${name}) and was left untouched: upgrade Leeway.`,
      );
    }
    if (known.checksum !== checksum) {
      throw new UserError(`Migration ${name} differs from the one this database applied: reinstall Leeway.`);
    }
  }
  for (const { name, sql, checksum } of migrations) {
    if (applied.some((row) => row.name === name)) continue;
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}
