import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { counter, kernelFile } from './kernel-files.js';

/** Linux reports processor time in these units on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Its id and when it started, which no later process shares. */
  identity: string;
  /** Its own, and on Linux that of the children it has outlived. */
  cpuSeconds: number;
  memoryMiB: () => number;
}

/** Every living process. systeminformation's list has no process group, which is all that ties an orphan to its task. */
export function readProcessTable(): ProcessRow[] {
  // A small Linux image has no `ps`, and macOS has no `/proc`.
  return process.platform === 'linux' ? readdirSync('/proc').flatMap(rowFromProc) : readProcessTableFromPs();
}

/** The same, for a service whose tests put a table of their own in its place. */
export class ProcessTable {
  read(): ProcessRow[] {
    return readProcessTable();
  }
}

function rowFromProc(entry: string): ProcessRow[] {
  const stat = /^\d+$/.test(entry) ? kernelFile(`/proc/${entry}/stat`) : '';
  // The program's name comes first, and may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
  const [state, parent, group] = fields;
  if (!stat || state === 'Z') return [];
  const row: ProcessRow = {
    pid: Number(entry),
    parent: Number(parent),
    group: Number(group),
    identity: `${entry}@${fields[19]}`,
    cpuSeconds: fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND,
    memoryMiB: () => {
      // Mapped files are left out: they are shared, and the kernel counts them as available.
      const status = kernelFile(`/proc/${entry}/status`);
      return (counter(status, 'RssAnon') + counter(status, 'RssShmem')) / 1024;
    },
  };
  return [row];
}

export function readProcessTableFromPs(): ProcessRow[] {
  const columns = ['pid', 'state', 'ppid', 'pgid', 'rss', 'time', 'lstart'].flatMap((name) => ['-o', `${name}=`]);
  const lines = execFileSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8', env: {} })
    .trim()
    .split('\n');
  return lines.flatMap((line) => {
    const [pid, state, parent, group, kiB, time = '', ...started] = line.trim().split(/\s+/);
    if (state?.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      identity: `${pid}@${started.join(' ')}`,
      cpuSeconds: time.split(':').reduce((seconds, part) => seconds * 60 + parseFloat(part), 0),
      memoryMiB: () => Number(kiB) / 1024,
    };
  });
}

/** The root's descendants, and whatever is left in a process group that one of them led. */
export function treeOf(rootPid: number, knownGroups: ReadonlySet<number>, table: readonly ProcessRow[]): ProcessRow[] {
  const members = new Set(table.filter(({ pid, group }) => pid === rootPid || knownGroups.has(group)));
  for (const { pid } of members) {
    for (const row of table) if (row.parent === pid || row.group === pid) members.add(row);
  }
  return [...members];
}
