import { setMaxListeners } from 'node:events';
import { createHarnesses, type Harnesses } from '@leeway/harness';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AgentOptions } from '../platform/agent-options.js';
import { MachineConfig } from '../platform/machine-config.js';

/** One set for the agent's whole life, since it is what keeps two reads of a profile apart. */
@Injectable()
export class MachineHarnesses implements OnModuleDestroy {
  readonly all: Harnesses;
  private readonly stopping = new AbortController();

  constructor({ env }: AgentOptions, config: MachineConfig) {
    // Every CLI that is running listens.
    setMaxListeners(Infinity, this.stopping.signal);
    this.all = createHarnesses({
      env,
      signal: this.stopping.signal,
      get programs() {
        return config.current.programs;
      },
      get passEnv() {
        return config.current.passEnv;
      },
      get profileFolders() {
        return config.current.profiles;
      },
    });
  }

  get stopped(): boolean {
    return this.stopping.signal.aborted;
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }
}
