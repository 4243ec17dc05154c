import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { JournalModule } from '../journal/journal.module.js';
import { MachineModule } from '../machine/machine.module.js';
import { PlannerModule } from '../planner/planner.module.js';
import { Preparer } from './preparer.js';
import { Providers } from './providers.js';
import { RunFolders } from './run-folders.js';
import { Runner } from './runner.js';

@Module({
  imports: [AccountsModule, JournalModule, MachineModule, PlannerModule],
  providers: [Preparer, Providers, RunFolders, Runner],
  exports: [RunFolders, Runner],
})
export class RunnersModule {}
