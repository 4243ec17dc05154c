import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { HistoryController } from './history.controller.js';
import { History } from './history.service.js';
import { QuotaReports } from './quota-reports.js';
import { TrendUpdates } from './trend-updates.js';
import { WeekAheadService } from './week-ahead.service.js';

@Module({
  imports: [AccountsModule, MachinesModule, SettingsModule],
  controllers: [HistoryController],
  providers: [History, QuotaReports, TrendUpdates, WeekAheadService],
  exports: [History, QuotaReports, WeekAheadService],
})
export class HistoryModule {}
