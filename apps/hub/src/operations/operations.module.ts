import type { Storage } from '@leeway/database';
import { MINUTE_MS } from '@leeway/protocol';
import { Inject, Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { Jobs } from '../platform/jobs.js';
import { STORAGE } from '../platform/platform.module.js';
import { Metrics } from './metrics.js';
import { OpenApiDocument } from './openapi-document.js';
import { OperationsController } from './operations.controller.js';

@Module({
  imports: [AccountsModule, MachinesModule],
  controllers: [OperationsController],
  providers: [Metrics, OpenApiDocument],
})
export class OperationsModule {
  constructor(@Inject(STORAGE) storage: Storage, jobs: Jobs) {
    jobs.every('tidy-database', 10 * MINUTE_MS, () => storage.tidy());
  }
}
