import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

export interface Use {
  /** Of one core. */
  processorPercent: number;
  residentMB: number;
}

export function residentMB(pid: number): number {
  return (Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024) / 1e6;
}

/** Every thread's time, which is kept in nanoseconds, and that of children that have ended, which is in ticks. */
export function processorMs(pid: number): number {
  const threadNs = (id: string) => parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'));
  const [userTicks, systemTicks] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(13, 15);
  const ownNs = readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + threadNs(id), 0);
  return ownNs / 1e6 + (Number(userTicks) + Number(systemTicks)) * TICK_MS;
}

/** The returned function gives the process's use since this call. */
export function meter(pid: number): () => Use {
  const [fromMs, usedMs] = [performance.now(), processorMs(pid)];
  return () => ({
    processorPercent: (100 * (processorMs(pid) - usedMs)) / (performance.now() - fromMs),
    residentMB: residentMB(pid),
  });
}
