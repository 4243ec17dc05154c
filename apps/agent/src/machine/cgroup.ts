import { dirname, join, relative } from 'node:path';
import { counter, kernelFile, MIB } from './kernel-files.js';

export interface MemoryLimit {
  memoryMiB: number;
  availableMiB: number;
  /** The group's own pressure file, which only version 2 has. */
  pressure: string;
}

export interface ProcessorQuota {
  processors: number;
  usedSeconds: number;
}

/** This process's group and each one above it: any of them may hold the limit. */
interface Hierarchy {
  version: 1 | 2;
  folders: string[];
}

/** The limits that a container or a service manager puts on this process. Off Linux there are none. */
export class Cgroup {
  private readonly memory: Hierarchy;
  private readonly cpu: Hierarchy;
  private readonly cpuAccounting: Hierarchy;

  /** `root` stands for `/`. */
  constructor(root: string) {
    this.memory = locate(root, 'memory');
    this.cpu = locate(root, 'cpu');
    this.cpuAccounting = locate(root, 'cpuacct');
  }

  /** Every limit below the machine's own memory. */
  memoryLimits(hostMiB: number): MemoryLimit[] {
    const files = MEMORY_FILES[this.memory.version];
    return this.memory.folders.flatMap((folder) => {
      const read = (name: string): string => kernelFile(join(folder, name));
      const memoryMiB = Math.min(...files.limits.map((name) => Number(read(name)) || Infinity)) / MIB;
      if (memoryMiB >= hostMiB) return [];
      // Usage includes cached files, which the kernel gives up on demand.
      const stat = read('memory.stat');
      const cached = files.cache.reduce((sum, name) => sum + counter(stat, name), 0);
      const usedMiB = Math.max(0, Number(read(files.usage)) - cached) / MIB;
      return { memoryMiB, availableMiB: Math.max(0, memoryMiB - usedMiB), pressure: read('memory.pressure') };
    });
  }

  /** The tightest quota, and how much of it that group has used so far. */
  processorQuota(): ProcessorQuota | null {
    const { version, folders } = this.cpu;
    const quotas = folders.map((folder) => quotaIn(folder, version));
    const processors = Math.min(...quotas);
    if (processors === Infinity) return null;

    const level = quotas.indexOf(processors);
    const read = (name: string): string => kernelFile(join(this.cpuAccounting.folders[level] ?? '/', name));
    const usedSeconds =
      version === 2 ? counter(read('cpu.stat'), 'usage_usec') / 1e6 : Number(read('cpuacct.usage')) / 1e9;
    return { processors, usedSeconds };
  }
}

const MEMORY_FILES = {
  1: {
    limits: ['memory.limit_in_bytes'],
    usage: 'memory.usage_in_bytes',
    cache: ['total_inactive_file', 'total_active_file'],
  },
  2: { limits: ['memory.max', 'memory.high'], usage: 'memory.current', cache: ['inactive_file', 'active_file'] },
} as const;

function quotaIn(folder: string, version: Hierarchy['version']): number {
  const files = version === 2 ? ['cpu.max'] : ['cpu.cfs_quota_us', 'cpu.cfs_period_us'];
  const [quota = 0, period = 0] = files.flatMap((name) => kernelFile(join(folder, name)).split(' ')).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** A controller is under version 1 if /proc/self/cgroup names it, and otherwise under version 2. */
function locate(root: string, controller: string): Hierarchy {
  const lines = (file: string): string[] => kernelFile(join(root, 'proc/self', file)).split('\n');
  const groups = lines('cgroup').map((line) => /^\d+:([^:]*):(.*)$/.exec(line) ?? []);
  const named = groups.find(([, controllers]) => controllers?.split(',').includes(controller));
  const version = named ? 1 : 2;
  const group = (named ?? groups.find(([, controllers]) => controllers === ''))?.[2];

  const mount = lines('mountinfo').find((line) => {
    const [type, , options = ''] = line.split(' - ')[1]?.split(' ') ?? [];
    return version === 2 ? type === 'cgroup2' : type === 'cgroup' && options.split(',').includes(controller);
  });
  const [, , , mountedGroup, mountPoint] = mount?.split(' ') ?? [];
  if (!group || !mountedGroup || !mountPoint) return { version, folders: [] };

  // A container is often given only its own group, mounted as the top.
  const below = relative(mountedGroup, group);
  const top = join(root, mountPoint);
  const folders: string[] = [];
  for (let path = below.startsWith('..') ? '.' : below || '.'; path !== '.'; path = dirname(path)) {
    folders.push(join(top, path));
  }
  return { version, folders: [...folders, top] };
}
