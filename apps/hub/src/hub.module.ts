import { type DynamicModule, Module } from '@nestjs/common';
import { AccessModule } from './access/access.module.js';
import { AttentionModule } from './attention/attention.module.js';
import { ArtifactsModule } from './artifacts/artifacts.module.js';
import { BacklogsModule } from './backlogs/backlogs.module.js';
import { BackupModule } from './backup/backup.module.js';
import { AccountsModule } from './accounts/accounts.module.js';
import { DigestModule } from './digest/digest.module.js';
import { HiresModule } from './hires/hires.module.js';
import { HistoryModule } from './history/history.module.js';
import { LeadsModule } from './leads/leads.module.js';
import { LifecycleModule } from './lifecycle/lifecycle.module.js';
import { LineModule } from './line/line.module.js';
import { LogsModule } from './logs/logs.module.js';
import { MachinesModule } from './machines/machines.module.js';
import { OperationsModule } from './operations/operations.module.js';
import { OrdersModule } from './orders/orders.module.js';
import { type Platform, PlatformModule } from './platform/platform.module.js';
import { RemovalModule } from './removal/removal.module.js';
import { ReportsModule } from './reports/reports.module.js';
import { RoundsModule } from './rounds/rounds.module.js';
import { SettingsModule } from './settings/settings.module.js';
import { TasksModule } from './tasks/tasks.module.js';
import { WakesModule } from './wakes/wakes.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';
import { WorktreesModule } from './worktrees/worktrees.module.js';

@Module({
  imports: [
    // A module builds only on those above it. News travels the other way as signals.
    AccessModule,
    SettingsModule,
    MachinesModule,
    AccountsModule,
    ReportsModule,
    HiresModule,
    HistoryModule,
    LifecycleModule,
    LeadsModule,
    WakesModule,
    AttentionModule,
    ArtifactsModule,
    LineModule,
    LogsModule,
    OrdersModule,
    TasksModule,
    BacklogsModule,
    RemovalModule,
    WorktreesModule,
    RoundsModule,
    DigestModule,
    WebhooksModule,
    OperationsModule,
    BackupModule,
  ],
})
export class HubModule {
  static on(platform: Platform): DynamicModule {
    return { module: HubModule, imports: [PlatformModule.with(platform)] };
  }
}
