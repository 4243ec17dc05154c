import { Module } from '@nestjs/common';
import { MachineService } from './machine.service.js';
import { ProcessTable } from './process-table.js';
import { RememberedPeaks } from './remembered-peaks.js';
import { TaskMeter } from './task-meter.js';

@Module({
  providers: [MachineService, ProcessTable, RememberedPeaks, TaskMeter],
  exports: [MachineService, TaskMeter],
})
export class MachineModule {}
