import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { JournalModule } from '../journal/journal.module.js';
import { MachineModule } from '../machine/machine.module.js';
import { PlannerModule } from '../planner/planner.module.js';
import { RunnersModule } from '../runners/runners.module.js';
import { WorkspacesModule } from '../workspaces/workspaces.module.js';
import { LogSender } from './log-sender.js';
import { MemoryLimits } from './memory-limits.js';
import { OrderReconciler } from './order-reconciler.js';
import { ProgressSender } from './progress-sender.js';
import { Queue } from './queue.js';
import { RecountSender } from './recount-sender.js';
import { Recovery } from './recovery.js';
import { StartGate } from './start-gate.js';
import { TaskLoop } from './task-loop.js';

@Module({
  imports: [AccountsModule, JournalModule, MachineModule, PlannerModule, RunnersModule, WorkspacesModule],
  providers: [
    LogSender,
    MemoryLimits,
    OrderReconciler,
    ProgressSender,
    Queue,
    RecountSender,
    Recovery,
    StartGate,
    TaskLoop,
  ],
})
export class TasksModule {}
