// What `nest start agent` runs: the agent from source, with the helper programs of the last build.
import { resolve } from 'node:path';
import { pino } from 'pino';
import { startAgent } from './main.js';

const logger = pino({ name: 'agent' });
const agent = await startAgent({ env: process.env, bundleFolder: resolve('dist'), logger });
logger.info('The agent is running.');
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void agent.stop());
