import { hasEnded } from '@leeway/protocol/task-status';
import { waitsItsTurn } from './moves.js';
import { currentAttempt, isInLine, type TaskRow } from './task-row.js';

/** The keys that a task is found by, in each way of grouping. */
const GROUPINGS = {
  /** Tasks in the line that ask the same and wait for the same reason, so that one decision holds for them all. */
  lane: (task) => (isInLine(task) ? [laneOf(task)] : []),
  /** By each machine that has an open attempt of it, whether or not that still speaks for it. */
  machine: ({ attempts }) => [
    ...new Set(attempts.flatMap(({ state, machineId }) => (state === 'ended' ? [] : machineId))),
  ],
  /** By its lead, or '' for none, while it runs or is about to. */
  working: (task) => {
    const attempt = currentAttempt(task);
    return attempt && !waitsItsTurn(attempt.waiting) ? [task.leadId ?? ''] : [];
  },
  batch: whileUnfinished(({ batchId }) => batchId),
  chain: whileUnfinished(({ chainId }) => chainId ?? []),
  parent: whileUnfinished(({ parentId }) => parentId ?? []),
  prerequisite: whileUnfinished(({ after }) => after),
} satisfies Record<string, (task: TaskRow) => string[]>;

export type Grouping = keyof typeof GROUPINGS;

function whileUnfinished(keysOf: (task: TaskRow) => string | string[]): (task: TaskRow) => string[] {
  return (task) => (hasEnded(task.status) ? [] : [keysOf(task)].flat());
}

/** One with a history or a chain is like no other. */
function laneOf(task: TaskRow): string {
  const { id, chainId, attempts, leadId, parentId, priority, notBefore, spec, estimate, waiting } = task;
  if (chainId !== null || attempts.length > 0) return id;
  const size = [estimate.weight, estimate.uses, estimate.minutes];
  const reason = [waiting?.reason, waiting?.words, waiting?.retryAt, waiting?.canStartNow];
  return JSON.stringify([leadId, parentId, priority, notBefore, spec, size, reason]);
}

/** The tasks that are unfinished, or that a machine still has. Each group is oldest first. */
export class LiveTasks {
  private readonly rows = new Map<string, TaskRow>();
  private readonly groups = new Map(Object.keys(GROUPINGS).map((name) => [name, new Map<string, TaskRow[]>()]));
  private readonly counts = { unfinished: 0, inLine: 0 };

  get count(): Readonly<LiveTasks['counts']> {
    return this.counts;
  }

  get(id: string): TaskRow | undefined {
    return this.rows.get(id);
  }

  all(): TaskRow[] {
    return [...this.rows.values()];
  }

  unfinished(ids: readonly string[]): TaskRow[] {
    return ids.flatMap((id) => this.get(id) ?? []).filter(({ status }) => !hasEnded(status));
  }

  /** The group itself, which changes as its tasks do: copy it before changing them in a loop. */
  by(grouping: Grouping, key: string | null): readonly TaskRow[] {
    return (key !== null && this.groups.get(grouping)?.get(key)) || [];
  }

  keys(grouping: Grouping): string[] {
    return [...(this.groups.get(grouping)?.keys() ?? [])];
  }

  put(task: TaskRow): void {
    this.remove(task.id);
    if (hasEnded(task.status) && task.attempts.every(({ state }) => state === 'ended')) return;
    this.rows.set(task.id, task);
    this.file(task, 1, (group, index) => group.splice(index, 0, task));
  }

  remove(id: string): void {
    const task = this.rows.get(id);
    if (!task) return;
    this.rows.delete(id);
    this.file(task, -1, (group, index) => group.splice(index, 1));
  }

  private file(task: TaskRow, step: 1 | -1, change: (group: TaskRow[], index: number) => void): void {
    if (!hasEnded(task.status)) this.counts.unfinished += step;
    if (isInLine(task)) this.counts.inLine += step;
    for (const [name, groups] of this.groups) {
      for (const key of GROUPINGS[name as Grouping](task)) {
        const group = groups.get(key) ?? [];
        change(group, countOlder(group, task));
        if (group.length > 0) groups.set(key, group);
        else groups.delete(key);
      }
    }
  }
}

/** All that code outside the lifecycle may do with them. */
export type TaskLookup = Omit<LiveTasks, 'put' | 'remove'>;

/** How many of a group were submitted before this task. */
export function countOlder(group: readonly TaskRow[], { sequence }: TaskRow): number {
  let [low, high] = [0, group.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((group[middle]?.sequence ?? 0) < sequence) low = middle + 1;
    else high = middle;
  }
  return low;
}
