import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AttentionModule } from '../attention/attention.module.js';
import { HistoryModule } from '../history/history.module.js';
import { LeadsModule } from '../leads/leads.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { TasksModule } from '../tasks/tasks.module.js';
import { WakesModule } from '../wakes/wakes.module.js';
import { RoundTasks } from './round-tasks.js';
import { RoundsController } from './rounds.controller.js';
import { RoundsService } from './rounds.service.js';

@Module({
  imports: [
    AccountsModule,
    AttentionModule,
    HistoryModule,
    LeadsModule,
    LifecycleModule,
    SettingsModule,
    SocketsModule,
    TasksModule,
    WakesModule,
  ],
  controllers: [RoundsController],
  providers: [RoundsService, RoundTasks],
})
export class RoundsModule {}
