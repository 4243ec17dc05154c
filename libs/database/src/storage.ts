import { UserError } from '@leeway/home/user-error';
import pg from 'pg';

export const HUB_APPLICATION_NAME = 'leeway-hub';

/** Prisma writes times without a zone, and a hub that vanishes must not keep its locks. */
const SESSION_SETTINGS = `SET timezone = 'UTC'; SET statement_timeout = '30s'; SET idle_in_transaction_session_timeout = '60s'`;

/** One PostgreSQL database, in this process or on a server. */
export interface Storage {
  pool: pg.Pool;
  /** Settles, with a sentence for the owner, if the database in this process has stopped for good. */
  crashed: Promise<string>;
  /** Reclaims space. A server does that by itself. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

export async function openServerStorage(url: string): Promise<Storage> {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: HUB_APPLICATION_NAME,
    // One stays open, which is how a restore knows that a hub is running.
    min: 1,
    max: 20,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    // A statement, since PgBouncer refuses these as start-up options.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool waits for it, whatever its types say
    onConnect: (client) => client.query(SESSION_SETTINGS),
  });
  // A lost connection fails its own query, and the pool opens another. Unheard, it would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  try {
    await pool.query('SELECT 1');
  } catch (cause) {
    await pool.end();
    const { message, code } = cause as NodeJS.ErrnoException;
    const fix = /CERT|SIGNATURE/.test(code ?? '')
      ? "name its authority's PEM file as sslrootcert in LEEWAY_DATABASE_URL, and use the host name on its certificate"
      : 'check LEEWAY_DATABASE_URL';
    throw new UserError(`PostgreSQL refused or did not answer (${message || code}): ${fix}.`, { cause });
  }
  return { pool, crashed: new Promise(() => undefined), tidy: () => Promise.resolve(), close: () => pool.end() };
}
