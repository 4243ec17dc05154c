import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachineModule } from '../machine/machine.module.js';
import { EndpointSpending } from './endpoint-spending.js';
import { Planner } from './planner.js';
import { SmallModels } from './small-models.js';

@Module({
  imports: [AccountsModule, MachineModule],
  providers: [EndpointSpending, Planner, SmallModels],
  exports: [EndpointSpending, Planner],
})
export class PlannerModule {}
