import { Module } from '@nestjs/common';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { LogsModule } from '../logs/logs.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { OrdersGateway } from './orders.gateway.js';
import { OrdersService } from './orders.service.js';

@Module({ imports: [LifecycleModule, LogsModule, SettingsModule], providers: [OrdersGateway, OrdersService] })
export class OrdersModule {}
