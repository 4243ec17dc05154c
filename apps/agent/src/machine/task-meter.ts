import type { Cost } from '@leeway/protocol';
import type { Measurement } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { ProcessTable } from './process-table.js';
import { RememberedPeaks, type WorkDescription } from './remembered-peaks.js';
import { TaskUsage } from './task-usage.js';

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
  private readonly watched = new Map<string, { usage: TaskUsage; assignment: WorkDescription }>();

  constructor(
    private readonly table: ProcessTable,
    private readonly peaks: RememberedPeaks,
  ) {}

  get totalMemoryMiB(): number {
    return [...this.watched.values()].reduce((sum, { usage }) => sum + (usage.measurement.measured?.memoryMiB ?? 0), 0);
  }

  watch(attemptId: string, { pid, assignment, expected }: WatchedTask): void {
    this.watched.set(attemptId, { usage: new TaskUsage(pid, expected), assignment });
  }

  measurement(attemptId: string): Measurement {
    return this.watched.get(attemptId)?.usage.measurement ?? {};
  }

  peak(attemptId: string): Cost | undefined {
    return this.watched.get(attemptId)?.usage.peak;
  }

  /** Its final peak, unless it ended before any sample. */
  finish(attemptId: string): Cost | undefined {
    const task = this.watched.get(attemptId);
    this.watched.delete(attemptId);
    if (task?.usage.typical) this.peaks.remember(task.assignment, task.usage.typical);
    return task?.usage.peak;
  }

  rememberedPeak(description: WorkDescription): Cost | undefined {
    return this.peaks.of(description);
  }

  measure(nowMs: number): void {
    if (this.watched.size === 0) return;
    const table = this.table.read();
    for (const { usage } of this.watched.values()) usage.read(table, nowMs);
  }
}
