// Runs the hub's own suite and the tests in this folder on a PostgreSQL and a Redis that it starts and stops.
import { spawnSync } from 'node:child_process';
import { PostgresServer, RedisServer } from '../support/services.js';

const [postgres, redis] = await Promise.all([PostgresServer.start(), RedisServer.start()]);
// One file at a time, since they share the Redis.
const { status } = spawnSync(
  process.execPath,
  ['scripts/jest.mjs', 'services', '--maxWorkers=1', ...process.argv.slice(2)],
  {
    stdio: 'inherit',
    env: { PATH: process.env.PATH, LEEWAY_TEST_POSTGRES_URL: postgres.url, LEEWAY_TEST_REDIS_URL: redis.url },
  },
);
await Promise.all([postgres.remove(), redis.remove()]);
process.exitCode = status ?? 1;
