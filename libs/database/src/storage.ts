import { UserError } from '@leeway/home/user-error';
import pg from 'pg';

export const HUB_APPLICATION_NAME = 'leeway-hub';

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
    // Prisma writes times without a zone, and a hub that vanishes must not keep its locks.
    options: '-c timezone=UTC -c statement_timeout=30s -c idle_in_transaction_session_timeout=60s',
  });
  // A lost connection fails its own query, and the pool opens another. Unheard, it would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  try {
    await pool.query('SELECT 1');
  } catch (cause) {
    await pool.end();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new UserError(`PostgreSQL refused or did not answer (${message || code}): check LEEWAY_DATABASE_URL.`, {
      cause,
    });
  }
  return { pool, crashed: new Promise(() => undefined), tidy: () => Promise.resolve(), close: () => pool.end() };
}
