import { UserError } from '@leeway/home/user-error';
import pg from 'pg';
import { applyMigrations, hasLedger, type Migration } from '../migrate.js';
import { HUB_APPLICATION_NAME } from '../storage.js';
import { inTransaction } from '../transaction.js';
import type { Backup } from './read-backup.js';
import { tablesInOrder } from './tables.js';

/** Loads the rows into the schema they were taken from, then migrates them and calls `finish`. All or nothing. */
export async function restoreBackup(
  pool: pg.Pool,
  { header, slices }: Backup,
  migrations: readonly Migration[],
  { replace, finish }: { replace: boolean; finish?: (client: pg.ClientBase) => Promise<unknown> },
): Promise<void> {
  const schemaThen = migrations.filter(({ name }) => header.migrations.includes(name));
  if (schemaThen.length < header.migrations.length) {
    throw new UserError('That backup was written by a newer Leeway, and nothing was changed: upgrade Leeway.');
  }
  await inTransaction(pool, async (client) => {
    await clear(client, migrations, replace);
    await applyMigrations(client, schemaThen);
    for await (const { table, rows } of slices) {
      const name = `public.${pg.escapeIdentifier(table)}`;
      await client.query(`INSERT INTO ${name} SELECT * FROM unnest($1::text[]::${name}[])`, [rows]);
    }
    await continueSequences(client);
    await applyMigrations(client, migrations);
    await finish?.(client);
  });
}

async function clear(client: pg.ClientBase, migrations: readonly Migration[], replace: boolean): Promise<void> {
  if (!(await hasLedger(client))) return;
  if (!replace && (await holdsRows(client)))
    throw new UserError('This hub already has data. To overwrite it, add --replace.');
  const hubs = await client.query(
    'SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1 AND pid <> pg_backend_pid()',
    [HUB_APPLICATION_NAME],
  );
  if (hubs.rowCount !== 0) throw new UserError('A hub is still using this database. Stop every hub, then restore.');
  // Refuses a database that is not this version's to overwrite.
  await applyMigrations(client, migrations);
  const tables = [...(await tablesInOrder(client)), '_prisma_migrations'];
  await client.query(`DROP TABLE ${tables.map(pg.escapeIdentifier).join(', ')}`);
  const enums = await client.query<{ name: string }>(
    "SELECT oid::regtype::text AS name FROM pg_type WHERE typtype = 'e' AND typnamespace = 'public'::regnamespace",
  );
  for (const { name } of enums.rows) await client.query(`DROP TYPE ${name}`);
}

/** A new embedded database has its tables from the start. */
async function holdsRows(client: pg.ClientBase): Promise<boolean> {
  for (const table of await tablesInOrder(client)) {
    const { rowCount } = await client.query(`SELECT FROM public.${pg.escapeIdentifier(table)} LIMIT 1`);
    if (rowCount !== 0) return true;
  }
  return false;
}

async function continueSequences(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ statement: string }>(`
    SELECT format('SELECT setval(%L, max(%I)) FROM %I', pg_get_serial_sequence(quote_ident(table_name), column_name),
      column_name, table_name) AS statement
    FROM information_schema.columns WHERE table_schema = 'public' AND column_default LIKE 'nextval(%'`);
  for (const { statement } of rows) await client.query(statement);
}
