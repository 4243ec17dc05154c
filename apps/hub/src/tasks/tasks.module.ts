import { Module } from '@nestjs/common';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { LogsModule } from '../logs/logs.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { Continuations } from './continuations.service.js';
import { Submissions } from './submissions.service.js';
import { TaskControls } from './task-controls.js';
import { TaskQueries } from './task-queries.js';
import { TaskRetention } from './task-retention.js';
import { TasksController } from './tasks.controller.js';

@Module({
  imports: [LifecycleModule, LogsModule, MachinesModule, SettingsModule],
  controllers: [TasksController],
  providers: [Continuations, Submissions, TaskControls, TaskQueries, TaskRetention],
  exports: [TaskQueries],
})
export class TasksModule {}
