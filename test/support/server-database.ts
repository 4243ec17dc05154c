import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import pg from 'pg';

/** Under `test:services`, the variables for a new PostgreSQL database and an emptied Redis. Otherwise none. */
export async function serverDatabaseEnv(): Promise<Record<string, string>> {
  const { LEEWAY_TEST_POSTGRES_URL: postgresUrl, LEEWAY_TEST_REDIS_URL: redisUrl } = process.env;
  if (!postgresUrl || !redisUrl) return {};

  const name = `hub_${randomUUID().replaceAll('-', '')}`;
  const postgres = new pg.Client(postgresUrl);
  await postgres.connect();
  await postgres.query(`CREATE DATABASE ${name}`);
  await postgres.end();

  const redis = new Redis(redisUrl);
  await redis.flushall();
  redis.disconnect();
  return { LEEWAY_DATABASE_URL: new URL(`/${name}`, postgresUrl).href, LEEWAY_REDIS_URL: redisUrl };
}
