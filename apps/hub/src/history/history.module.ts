import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { HistoryController } from './history.controller.js';
import { History } from './history.service.js';

@Module({
  imports: [AccountsModule, SettingsModule],
  controllers: [HistoryController],
  providers: [History],
  exports: [History],
})
export class HistoryModule {}
