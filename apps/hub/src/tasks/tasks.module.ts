import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { HiresModule } from '../hires/hires.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { WakesModule } from '../wakes/wakes.module.js';
import { OrdersService } from './orders.service.js';
import { ReviewTriggers } from './review-triggers.js';
import { Submissions } from './submissions.service.js';
import { TaskControls } from './task-controls.js';
import { TaskDesk } from './task-desk.js';
import { TaskLogs } from './task-logs.js';
import { TaskQueries } from './task-queries.js';
import { TaskRetention } from './task-retention.js';
import { TaskReview } from './task-review.js';
import { TasksController } from './tasks.controller.js';
import { TasksGateway } from './tasks.gateway.js';

@Module({
  imports: [AccountsModule, HiresModule, MachinesModule, SettingsModule, SocketsModule, WakesModule],
  controllers: [TasksController],
  providers: [
    OrdersService,
    ReviewTriggers,
    Submissions,
    TaskControls,
    TaskDesk,
    TaskLogs,
    TaskQueries,
    TaskRetention,
    TaskReview,
    TasksGateway,
  ],
})
export class TasksModule {}
