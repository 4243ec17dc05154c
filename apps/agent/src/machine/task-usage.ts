import type { Cost } from '@leeway/protocol';
import { SECOND_MS } from '@leeway/protocol/durations';
import { isSwollen, larger, type Measurement, SWELLING } from '@leeway/scheduler';
import { type ProcessRow, treeOf } from './process-table.js';

/** The readings of one task's process tree. */
export class TaskUsage {
  measurement: Measurement = {};
  peak: Cost | undefined;
  private groups = new Set<number>();
  private last: { atMs: number; cpuSeconds: number } | undefined;
  private readonly total = { seconds: 0, cpuSeconds: 0 };
  private swollenToMiB = 0;

  constructor(
    private readonly rootPid: number,
    private readonly expected: Cost,
  ) {}

  /** Peak memory, but mean processors: a burst passes by itself, and should not be booked for a whole run. */
  get typical(): Cost | undefined {
    const { seconds, cpuSeconds } = this.total;
    return this.peak && { processors: seconds > 0 ? cpuSeconds / seconds : 0, memoryMiB: this.peak.memoryMiB };
  }

  read(table: readonly ProcessRow[], nowMs: number): void {
    const tree = treeOf(this.rootPid, this.groups, table);
    const ownGroups = tree.filter(({ pid, group }) => pid === group || this.groups.has(group));
    this.groups = new Set(ownGroups.map(({ group }) => group));
    if (tree.length === 0) return;

    const memoryMiB = Math.round(tree.reduce((sum, row) => sum + row.memoryMiB(), 0));
    const measured = { processors: this.processorsUsed(tree, nowMs), memoryMiB };
    this.peak = larger(measured, this.peak);

    if (!isSwollen(measured, this.expected)) {
      this.swollenToMiB = 0;
      this.measurement = { measured };
    } else if (memoryMiB >= this.swollenToMiB * SWELLING.growth) {
      this.swollenToMiB = memoryMiB;
      this.measurement = { measured, swelledAtMs: nowMs };
    } else {
      this.measurement = { ...this.measurement, measured };
    }
  }

  private processorsUsed(tree: readonly ProcessRow[], nowMs: number): number {
    const before = this.last;
    this.last = { atMs: nowMs, cpuSeconds: tree.reduce((sum, row) => sum + row.cpuSeconds, 0) };
    if (!before || nowMs <= before.atMs) return 0;

    const seconds = (nowMs - before.atMs) / SECOND_MS;
    const cpuSeconds = Math.max(0, this.last.cpuSeconds - before.cpuSeconds);
    this.total.seconds += seconds;
    this.total.cpuSeconds += cpuSeconds;
    return Math.round((100 * cpuSeconds) / seconds) / 100;
  }
}
