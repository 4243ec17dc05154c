import { expectedCost } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import type { Running } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { MachineService } from '../machine/machine.service.js';
import { TaskMeter } from '../machine/task-meter.js';
import { MachineConfig } from '../platform/machine-config.js';
import { Runner } from '../runners/runner.js';
import { describer } from './scheduled-task.js';

/** Has each running task measured, and ends one only past a limit that the owner or the task itself set. */
@Injectable()
export class MemoryLimits {
  constructor(
    private readonly runner: Runner,
    private readonly meter: TaskMeter,
    private readonly config: MachineConfig,
    journal: Journal,
    machine: MachineService,
  ) {
    runner.onProcess(({ assignment, pid }) => {
      const expected = expectedCost(describer(config.current, meter)(assignment));
      meter.watch(assignment.attemptId, { pid, assignment, expected });
    });
    machine.onChange(() => journal.inState('running').forEach((entry) => this.enforceLimit(entry)));
  }

  private enforceLimit({ attemptId, assignment }: Running): void {
    const usedMiB = this.meter.measurement(attemptId).measured?.memoryMiB ?? 0;
    const limitMiB = Math.min(
      assignment.memoryLimitMiB ?? Infinity,
      this.config.current.limits.taskMemoryMiB ?? Infinity,
    );
    if (usedMiB <= limitMiB) return;
    const reason = `It used ${Math.round(usedMiB)} MiB of memory, past its limit of ${limitMiB} MiB.`;
    this.runner.end(attemptId, { kind: 'out-of-memory', reason });
  }
}
