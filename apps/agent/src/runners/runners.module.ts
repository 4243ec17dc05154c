import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { CommandsModule } from '../commands/commands.module.js';
import { JournalModule } from '../journal/journal.module.js';
import { MachineModule } from '../machine/machine.module.js';
import { PlannerModule } from '../planner/planner.module.js';
import { WorkspacesModule } from '../workspaces/workspaces.module.js';
import { Collector } from './collector.js';
import { Preparer } from './preparer.js';
import { Providers } from './providers.js';
import { RunFolders } from './run-folders.js';
import { Runner } from './runner.js';
import { ScriptSlots } from './script-slots.js';

@Module({
  imports: [AccountsModule, CommandsModule, JournalModule, MachineModule, PlannerModule, WorkspacesModule],
  providers: [Collector, Preparer, Providers, RunFolders, Runner, ScriptSlots],
  exports: [RunFolders, Runner],
})
export class RunnersModule {}
