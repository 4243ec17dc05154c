import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { Agents } from './agents.gateway.js';
import { LinkClaims } from './link-claims.js';
import { MachineDirectory } from './machine-directory.js';
import { MachineReports } from './machine-reports.js';
import { MachinesController } from './machines.controller.js';
import { MachinesService } from './machines.service.js';

@Module({
  imports: [AccessModule, SocketsModule],
  controllers: [MachinesController],
  providers: [Agents, LinkClaims, MachineDirectory, MachineReports, MachinesService],
  exports: [Agents, MachineDirectory, MachineReports, MachinesService],
})
export class MachinesModule {}
