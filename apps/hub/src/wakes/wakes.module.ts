import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { HiresModule } from '../hires/hires.module.js';
import { HistoryModule } from '../history/history.module.js';
import { LeadsModule } from '../leads/leads.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { CopyWarnings } from './copy-warnings.js';
import { Inbox } from './inbox.js';
import { Risks } from './risks.service.js';
import { RunOutWarnings } from './run-out-warnings.js';
import { SignOutWarnings } from './sign-out-warnings.js';
import { WakeDelivery } from './wake-delivery.js';
import { WakeRetention } from './wake-retention.js';
import { WakeStoreModule } from './wake-store.module.js';
import { WakesController } from './wakes.controller.js';
import { WarningChecks } from './warning-checks.js';

@Module({
  imports: [
    AccountsModule,
    HiresModule,
    HistoryModule,
    LeadsModule,
    MachinesModule,
    SettingsModule,
    SocketsModule,
    WakeStoreModule,
  ],
  controllers: [WakesController],
  providers: [CopyWarnings, Inbox, Risks, RunOutWarnings, SignOutWarnings, WakeDelivery, WakeRetention, WarningChecks],
  exports: [Risks, WakeStoreModule, WarningChecks],
})
export class WakesModule {}
