import type { LinkStatus } from '@leeway/protocol';
import type { Logger } from 'pino';
import type { MachineReading } from '../machine/host-sampler.js';
import type { Clock } from './clock.js';

/** What an agent is started with. A class, so that it can be injected. */
export abstract class AgentOptions {
  /** Names the home, and is what children's environments are drawn from. Nothing here reads `process.env`. */
  abstract readonly env: NodeJS.ProcessEnv;
  /** Holds `leeway.js` and the programs built beside it. */
  abstract readonly bundleFolder: string;
  /** `--allow` and `--allow-commands`: added to the config for as long as this agent runs. */
  abstract readonly allow?: readonly string[];
  abstract readonly allowCommands?: boolean;
  abstract readonly logger?: Logger;
  abstract readonly onLinkChange?: (status: LinkStatus) => void;
  abstract readonly clock?: Clock;
  /** Read in place of this machine's own processors and memory. */
  abstract readonly sample?: () => MachineReading | Promise<MachineReading>;
}
