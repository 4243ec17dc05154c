import { readlinkSync } from 'node:fs';
import { isAlive } from '@leeway/home/processes';
import { kernelFile } from '../machine/kernel-files.js';
import { type ProcessRow, readProcessTable, treeOf } from '../machine/process-table.js';

/**
 * A supervisor's process group and everything descended from it. A harness runs its tools in groups of their
 * own, and they lose their parent when it dies, so whatever was once seen in the tree stays in it.
 */
export class ProcessTree {
  private readonly seen = new Set<string>();

  /** `group` says which process group is the tree's, or null once that number may be another's. */
  constructor(
    private readonly group: () => number | null,
    private readonly isOrphan: (pid: number) => boolean = () => false,
  ) {}

  signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    for (const { pid } of this.members()) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended, or it now belongs to another user.
      }
    }
  }

  /** Whether any member that can be signalled is left. */
  get alive(): boolean {
    return this.members().some(({ pid }) => isAlive(pid));
  }

  private members(): ProcessRow[] {
    const [leader, table] = [this.group(), readProcessTable()];
    const known = table.filter(
      ({ pid, group, identity }) => group === leader || this.seen.has(identity) || this.isOrphan(pid),
    );
    const members = known[0] ? treeOf(known[0].pid, new Set(known.map(({ group }) => group)), table) : [];
    for (const { identity } of members) this.seen.add(identity);
    return members;
  }
}

/**
 * Recognises an attempt's process that has left both its session and its parent, by what it inherited.
 * Only a process that works in the task's folder has its environment looked at, and only Linux shows either.
 */
export function orphanTest(attemptId: string, realFolder: string): (pid: number) => boolean {
  return (pid) =>
    `${workingFolderOf(pid)}/`.startsWith(`${realFolder}/`) &&
    kernelFile(`/proc/${pid}/environ`).split('\0').includes(`LEEWAY_ATTEMPT_ID=${attemptId}`);
}

function workingFolderOf(pid: number): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return '';
  }
}
