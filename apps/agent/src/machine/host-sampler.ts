import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';
import type { Sample } from '@leeway/scheduler';
import { mem as linuxMem } from 'systeminformation/linux/mem';
import { Cgroup, type ProcessorQuota } from './cgroup.js';
import { kernelFile, MIB } from './kernel-files.js';
import { macMemory } from './mac-memory.js';

export type MachineReading = Omit<Sample, 'takenAtMs'>;

/** The whole computer, before any cgroup's limits. */
export type WholeComputer = Omit<MachineReading, 'stallPercent'>;

const mem = process.platform === 'darwin' ? macMemory : linuxMem;

let hostProcessors: number | undefined;

async function readHost(): Promise<WholeComputer> {
  const { total, available } = await mem();
  // The load average counts every processor, even those that this process may not use.
  hostProcessors ??= cpus().length || availableParallelism();
  const [load = 0] = loadavg();
  return {
    processors: availableParallelism(),
    load: load / hostProcessors,
    memoryMiB: total / MIB,
    availableMiB: available / MIB,
  };
}

/** This computer as Leeway can really use it: the system's figures, cut to the cgroup's limits. */
export class HostSampler {
  private readonly cgroup: Cgroup;
  private lastQuotaUse: { atMs: number; usedSeconds: number; load: number | null } | null = null;

  constructor(
    private readonly root = '/',
    private readonly host = readHost,
  ) {
    this.cgroup = new Cgroup(root);
  }

  async read(nowMs: number): Promise<MachineReading> {
    const host = await this.host();
    const limits = this.cgroup.memoryLimits(host.memoryMiB);
    const quota = this.cgroup.processorQuota();
    const pressure = limits[0]?.pressure || kernelFile(join(this.root, 'proc/pressure/memory'));
    return {
      processors: Math.min(host.processors, quota?.processors ?? Infinity),
      load: quota && quota.processors <= host.processors ? this.quotaLoad(quota, nowMs) : host.load,
      memoryMiB: Math.min(host.memoryMiB, ...limits.map(({ memoryMiB }) => memoryMiB)),
      availableMiB: Math.min(host.availableMiB, ...limits.map(({ availableMiB }) => availableMiB)),
      stallPercent: Number(/^full avg10=([\d.]+)/m.exec(pressure)?.[1] ?? 0),
    };
  }

  /** The group's use of its quota, smoothed over a minute as the load average is. */
  private quotaLoad({ processors, usedSeconds }: ProcessorQuota, nowMs: number): number {
    const last = this.lastQuotaUse;
    let load = last?.load ?? null;
    if (last && nowMs > last.atMs) {
      const elapsedMs = nowMs - last.atMs;
      const used = (Math.max(0, usedSeconds - last.usedSeconds) * SECOND_MS) / elapsedMs / processors;
      load = load === null ? used : used + (load - used) * Math.exp(-elapsedMs / MINUTE_MS);
    }
    this.lastQuotaUse = { atMs: nowMs, usedSeconds, load };
    return load ?? 0;
  }
}
