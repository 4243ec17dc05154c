import { type DynamicModule, Module } from '@nestjs/common';
import { AgentOptions } from './agent-options.js';
import { Clock } from './clock.js';
import { Log } from './log.js';
import { MachineConfig } from './machine-config.js';
import { Problems } from './problems.js';
import { SleepWatch } from './sleep-watch.js';

@Module({})
export class PlatformModule {
  static with(options: AgentOptions): DynamicModule {
    const providers = [
      { provide: AgentOptions, useValue: options },
      { provide: Clock, useValue: options.clock ?? new Clock() },
      Log,
      Problems,
      MachineConfig,
      SleepWatch,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
