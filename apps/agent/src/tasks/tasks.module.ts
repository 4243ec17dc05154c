import { Module } from '@nestjs/common';
import { JournalModule } from '../journal/journal.module.js';
import { MachineModule } from '../machine/machine.module.js';
import { PlannerModule } from '../planner/planner.module.js';
import { RunnersModule } from '../runners/runners.module.js';
import { LogSender } from './log-sender.js';
import { MemoryWatch } from './memory-watch.js';
import { OrderTaker } from './order-taker.js';
import { ProgressSender } from './progress-sender.js';
import { Queue } from './queue.js';
import { Recovery } from './recovery.js';
import { StartGate } from './start-gate.js';
import { TaskLoop } from './task-loop.js';

@Module({
  imports: [JournalModule, MachineModule, PlannerModule, RunnersModule],
  providers: [LogSender, MemoryWatch, OrderTaker, ProgressSender, Queue, Recovery, StartGate, TaskLoop],
})
export class TasksModule {}
