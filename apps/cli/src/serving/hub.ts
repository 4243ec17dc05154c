import { homePaths } from '@leeway/home/paths';
import type { Logger } from 'pino';
import { type HubOptions, type RunningHub, startHub } from '../../../hub/src/main.js';
import { bundleFolder } from '../own-command.js';
import type { HubFlags } from './flags.js';

export type { RunningHub };

export async function runHub(
  { allowHost, ...flags }: HubFlags & Pick<HubOptions, 'simulated'>,
  logger: Logger,
  env = process.env,
): Promise<RunningHub> {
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
