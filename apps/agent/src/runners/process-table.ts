import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Its id and when it started, which no later process shares. */
  identity: string;
}

/** Every living process. A small Linux image has no `ps`, and macOS has no `/proc`. */
export function processTable(): ProcessRow[] {
  return process.platform === 'linux' ? processTableFromProc() : processTableFromPs();
}

export function processTableFromPs(): ProcessRow[] {
  const columns = ['pid=', 'state=', 'ppid=', 'pgid=', 'lstart='].flatMap((column) => ['-o', column]);
  const lines = execFileSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' }).trim();
  return lines.split('\n').flatMap((line) => {
    const [pid, state, parent, group, ...started] = line.trim().split(/\s+/);
    return row({ pid, state, parent, group, started: started.join(' ') });
  });
}

function processTableFromProc(): ProcessRow[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return row({ pid, state: fields[0], parent: fields[1], group: fields[2], started: fields[19] });
    } catch {
      return []; // It ended while the table was being read.
    }
  });
}

function row(fields: Record<'pid' | 'state' | 'parent' | 'group' | 'started', string | undefined>): ProcessRow[] {
  const { pid, state, parent, group, started } = fields;
  if (state?.startsWith('Z')) return [];
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), identity: `${pid}@${started}` }];
}

