import { homePaths } from '@leeway/home/paths';
import { type DynamicModule, Module } from '@nestjs/common';
import { AgentOptions } from './agent-options.js';
import { Clock, continuedClock } from './clock.js';
import { Log } from './log.js';
import { MachineConfig } from './machine-config.js';
import { Problems } from './problems.js';
import { SleepDetector } from './sleep-detector.js';

@Module({})
export class PlatformModule {
  static with(options: AgentOptions): DynamicModule {
    const providers = [
      { provide: AgentOptions, useValue: options },
      { provide: Clock, useValue: options.clock ?? continuedClock(homePaths(options.env).agentFolder) },
      Log,
      Problems,
      MachineConfig,
      SleepDetector,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
