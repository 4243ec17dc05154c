import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { LogsModule } from '../logs/logs.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { OrdersGateway } from './orders.gateway.js';
import { OrdersService } from './orders.service.js';
import { Recounts } from './recounts.js';

@Module({
  imports: [AccountsModule, LifecycleModule, LogsModule, MachinesModule, SettingsModule],
  providers: [OrdersGateway, OrdersService, Recounts],
})
export class OrdersModule {}
