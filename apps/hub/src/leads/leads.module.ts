import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { AccountsModule } from '../accounts/accounts.module.js';
import { HiresModule } from '../hires/hires.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { LeadsController } from './leads.controller.js';
import { LeadsService } from './leads.service.js';
import { MachineViewGateway } from './machine-view.gateway.js';
import { SessionsGateway } from './sessions.gateway.js';

@Module({
  imports: [AccessModule, AccountsModule, HiresModule, LifecycleModule, MachinesModule, SettingsModule],
  controllers: [LeadsController],
  providers: [LeadsService, MachineViewGateway, SessionsGateway],
  exports: [LeadsService],
})
export class LeadsModule {}
