import { type ProcessRow, processTable } from './process-table.js';

/**
 * A supervisor's process group and everything descended from it. A harness runs its tools in groups of their
 * own, and they lose their parent when it dies, so whatever was once seen in the tree stays in it.
 */
export class ProcessTree {
  private readonly seen = new Set<string>();

  /** `group` says which process group is the tree's, or null once that number may be another's. */
  constructor(private readonly group: () => number | null) {}

  members(): ProcessRow[] {
    const group = this.group();
    const table = processTable();
    const members = new Set(table.filter((row) => row.group === group || this.seen.has(row.identity)));
    for (const member of members) {
      this.seen.add(member.identity);
      for (const row of table) if (row.parent === member.pid || row.group === member.pid) members.add(row);
    }
    return [...members];
  }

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
    return this.members().some(({ pid }) => canSignal(pid));
  }
}

function canSignal(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
