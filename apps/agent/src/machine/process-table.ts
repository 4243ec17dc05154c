import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { counter, kernelFile } from './kernel-files.js';

/** Linux reports processor time in these units on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Its own, and that of the children it has outlived. */
  cpuSeconds: number;
  memoryMiB: () => number;
}

/** Every process. systeminformation's list has no process group, which is all that ties an orphan to its task. */
export class ProcessTable {
  async read(): Promise<ProcessRow[]> {
    if (process.platform === 'linux') return readdirSync('/proc').flatMap((entry) => procRow(entry) ?? []);
    const { stdout } = await promisify(execFile)('/bin/ps', ['-AS', '-o', 'pid=,ppid=,pgid=,rss=,time='], { env: {} });
    return psRows(stdout);
  }
}

function procRow(entry: string): ProcessRow | null {
  const stat = /^\d+$/.test(entry) ? kernelFile(`/proc/${entry}/stat`) : '';
  if (!stat) return null;
  // The program's name comes first, and may itself hold spaces and brackets.
  const fields = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ', 15)
    .map(Number);
  return {
    pid: Number(entry),
    parent: fields[1] ?? 0,
    group: fields[2] ?? 0,
    cpuSeconds: fields.slice(11).reduce((sum, ticks) => sum + ticks, 0) / TICKS_PER_SECOND,
    memoryMiB: () => {
      // Mapped files are left out: they are shared, and the kernel counts them as available.
      const status = kernelFile(`/proc/${entry}/status`);
      return (counter(status, 'RssAnon') + counter(status, 'RssShmem')) / 1024;
    },
  };
}

export function psRows(output: string): ProcessRow[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\d+) +([\d:.]+)/gm)].map(
    ([, pid, parent, group, kiB, time = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      cpuSeconds: time.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0),
      memoryMiB: () => Number(kiB) / 1024,
    }),
  );
}

/** The root's descendants, and whatever is left in a process group that one of them led. */
export function treeOf(rootPid: number, knownGroups: ReadonlySet<number>, table: readonly ProcessRow[]): ProcessRow[] {
  const members = new Set(table.filter(({ pid, group }) => pid === rootPid || knownGroups.has(group)));
  for (const { pid } of members) {
    for (const row of table) if (row.parent === pid || row.group === pid) members.add(row);
  }
  return [...members];
}
