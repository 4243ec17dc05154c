// What `nest start hub` runs: the hub from source, on loopback, with the migrations and console of the last build.
import { homePaths } from '@leeway/home/paths';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { pino } from 'pino';
import { startHub } from './main.js';

const { port, simulated } = parseArgs({
  options: { port: { type: 'string', default: '7433' }, simulated: { type: 'boolean' } },
}).values;
const logger = pino({ name: 'hub' });
const hub = await startHub({
  paths: homePaths(process.env),
  env: process.env,
  assetsFolder: resolve('dist'),
  logger,
  host: '127.0.0.1',
  port: Number(port),
  simulated,
});
logger.info(`The hub is running at ${hub.url}.`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void hub.stop());
