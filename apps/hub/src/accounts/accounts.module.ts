import { Module } from '@nestjs/common';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { AccountLedger } from './account-ledger.js';
import { AccountNews } from './account-news.js';
import { AccountsController } from './accounts.controller.js';
import { AccountsService } from './accounts.service.js';
import { PollingGateway } from './polling.gateway.js';
import { RankingService } from './ranking.service.js';
import { RefreshService } from './refresh.service.js';

@Module({
  imports: [MachinesModule, SettingsModule, SocketsModule],
  controllers: [AccountsController],
  providers: [AccountLedger, AccountNews, AccountsService, PollingGateway, RankingService, RefreshService],
  exports: [AccountLedger, RankingService],
})
export class AccountsModule {}
