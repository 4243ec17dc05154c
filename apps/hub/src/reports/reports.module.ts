import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { ReportsController } from './reports.controller.js';
import { ReportsGateway } from './reports.gateway.js';
import { ReportsService } from './reports.service.js';

@Module({
  imports: [AccountsModule, MachinesModule, SettingsModule],
  controllers: [ReportsController],
  providers: [ReportsGateway, ReportsService],
})
export class ReportsModule {}
