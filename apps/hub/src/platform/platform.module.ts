import { Database, jobPool, type Storage } from '@leeway/database';
import { type DynamicModule, Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { Clock } from './clock.js';
import { HubConfig } from './hub-config.js';
import { JobBackend, jobsInDatabase, jobsInRedis } from './job-backend.js';
import { Jobs } from './jobs.js';
import { Peers } from './peers.js';
import { ProblemFilter } from './problem.filter.js';
import { RedisConnections } from './redis.js';
import { Signals } from './signals.js';
import { ValidationPipe } from './validation.js';

export const STORAGE = Symbol('Storage');

export interface Platform {
  config: HubConfig;
  storage: Storage;
  redis: RedisConnections;
  clock: Clock;
}

/** What every other module stands on, and may inject without importing. */
@Module({})
export class PlatformModule {
  static with({ config, storage, redis, clock }: Platform): DynamicModule {
    const jobBackend = async (): Promise<JobBackend> =>
      redis.publisher ? jobsInRedis(redis, redis.publisher) : jobsInDatabase(await jobPool(storage.pool));
    const shared = [
      { provide: HubConfig, useValue: config },
      { provide: Clock, useValue: clock },
      { provide: STORAGE, useValue: storage },
      { provide: RedisConnections, useValue: redis },
      { provide: Database, useFactory: () => new Database(storage.pool) },
      Peers,
      Signals,
      Jobs,
    ];
    return {
      module: PlatformModule,
      global: true,
      providers: [
        ...shared,
        { provide: JobBackend, useFactory: jobBackend },
        { provide: APP_FILTER, useClass: ProblemFilter },
        { provide: APP_PIPE, useClass: ValidationPipe },
      ],
      exports: shared,
    };
  }
}
