import type { Cost } from '@leeway/protocol';
import type { Measurement } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { ProcessTable } from './process-table.js';
import { RememberedPeaks, type WorkDescription } from './remembered-peaks.js';
import { TaskGauge } from './task-gauge.js';

export interface WatchedTask {
  /** The root of its process tree. */
  pid: number;
  assignment: WorkDescription;
  /** What it was admitted for. */
  expected: Cost;
}

/** Measures each running task's whole process tree, with every sample. With none running it reads nothing. */
@Injectable()
export class TaskMeter {
  private readonly watched = new Map<string, { gauge: TaskGauge; assignment: WorkDescription }>();

  constructor(
    private readonly table: ProcessTable,
    private readonly peaks: RememberedPeaks,
  ) {}

  get totalMemoryMiB(): number {
    return [...this.watched.values()].reduce((sum, { gauge }) => sum + (gauge.measurement.measured?.memoryMiB ?? 0), 0);
  }

  watch(attemptId: string, { pid, assignment, expected }: WatchedTask): void {
    this.watched.set(attemptId, { gauge: new TaskGauge(pid, expected), assignment });
  }

  measurement(attemptId: string): Measurement {
    return this.watched.get(attemptId)?.gauge.measurement ?? {};
  }

  peak(attemptId: string): Cost | undefined {
    return this.watched.get(attemptId)?.gauge.peak;
  }

  /** Its final peak, unless it ended before any sample. */
  finish(attemptId: string): Cost | undefined {
    const task = this.watched.get(attemptId);
    this.watched.delete(attemptId);
    if (task?.gauge.typical) this.peaks.remember(task.assignment, task.gauge.typical);
    return task?.gauge.peak;
  }

  rememberedPeak(description: WorkDescription): Cost | undefined {
    return this.peaks.of(description);
  }

  measure(nowMs: number): void {
    if (this.watched.size === 0) return;
    const table = this.table.read();
    for (const { gauge } of this.watched.values()) gauge.read(table, nowMs);
  }
}
