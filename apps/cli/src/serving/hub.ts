import { homePaths } from '@leeway/home/paths';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { type HubOptions, type RunningHub, startHub } from '../../../hub/src/main.js';
import { bundleFolder } from '../own-command.js';
import type { HubFlags } from './flags.js';

export type { RunningHub };

/** Optimising PostgreSQL's WebAssembly takes 100 MB and seconds of a core, and gains little on queries this small. */
const HUB_V8_FLAGS = '--no-wasm-tier-up --no-wasm-dynamic-tiering';

export async function runHub(
  { allowHost, ...flags }: HubFlags & Pick<HubOptions, 'simulated'>,
  logger: Logger,
  env = process.env,
): Promise<RunningHub> {
  setFlagsFromString(HUB_V8_FLAGS);
  const hub = await startHub({
    ...flags,
    allowedHosts: allowHost,
    paths: homePaths(env),
    env,
    assetsFolder: bundleFolder(),
    logger,
  });
  void hub.crashed.then((sentence) => {
    logger.fatal(sentence);
    process.exit(1);
  });
  return hub;
}
