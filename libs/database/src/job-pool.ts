import { type PgPool, runMigrations } from 'bullmq';
import { EventEmitter } from 'node:events';
import type pg from 'pg';

/**
 * Lets BullMQ share the embedded database's one connection. Each worker wants a connection of its own to
 * LISTEN on, so each gets a stand-in that hears every notification and holds nothing.
 */
export async function jobPool(pool: pg.Pool): Promise<PgPool> {
  const notifications = new EventEmitter().setMaxListeners(0);
  const forwardNotifications = (client: pg.PoolClient): void => {
    client.on('notification', (notification) => notifications.emit('notification', notification));
  };

  const client = await pool.connect();
  try {
    await runMigrations(client);
    await client.query('SET search_path = bullmq, public');
    forwardNotifications(client);
  } finally {
    client.release();
  }
  pool.on('connect', forwardNotifications);

  const query = ((text, values) => pool.query(text, values as unknown[])) as PgPool['query'];
  const connect: PgPool['connect'] = () => {
    const listener = new EventEmitter();
    const forward = (notification: unknown): boolean => listener.emit('notification', notification);
    notifications.on('notification', forward);
    return Promise.resolve(
      Object.assign(listener, { query, release: () => notifications.off('notification', forward) }),
    );
  };
  return Object.assign(new EventEmitter().setMaxListeners(0), { query, connect, end: () => Promise.resolve() });
}
