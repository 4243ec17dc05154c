import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { HiresModule } from '../hires/hires.module.js';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { LeadsController } from './leads.controller.js';
import { LeadsService } from './leads.service.js';
import { SessionsGateway } from './sessions.gateway.js';

@Module({
  imports: [AccessModule, HiresModule, LifecycleModule, MachinesModule],
  controllers: [LeadsController],
  providers: [LeadsService, SessionsGateway],
  exports: [LeadsService],
})
export class LeadsModule {}
