import 'reflect-metadata';
import { Logger } from '@nestjs/common';
import { RedisConnections } from '../../apps/hub/src/platform/redis.js';
import { RedisServer } from '../support/services.js';

Logger.overrideLogger(false);

let server;
let connections;
beforeEach(async () => {
  server = await RedisServer.start();
  connections = new RedisConnections({ redisUrl: server.url });
  await connections.connect();
});
afterEach(async () => {
  connections.onApplicationShutdown();
  await server.remove();
});

it('is settled again only once the other hubs have had time to find a returned Redis', async () => {
  const next = (event) => new Promise((resolve) => connections.publisher.once(event, resolve));
  expect(connections.isSettledSince(performance.now())).toBe(true);

  await Promise.all([next('close'), server.stop()]);
  expect(connections.isSettledSince(performance.now())).toBe(false);

  const awayAtMs = performance.now();
  await Promise.all([next('ready'), server.start()]);
  expect(connections.isSettledSince(awayAtMs + 2000)).toBe(false);
  expect(connections.isSettledSince(performance.now() + 4000)).toBe(true);
});
