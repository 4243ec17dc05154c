import type { Capacity, Task, WaitingReason } from '@leeway/protocol';

export interface KnownBatch {
  id: string;
  /** In the order they were delegated. */
  tasks: [Task, ...Task[]];
}

const WAITS_FOR_ROOM: readonly (WaitingReason | undefined)[] = ['room', 'cpu', 'memory'];

const waitsForRoom = ({ waiting }: Task): boolean => WAITS_FOR_ROOM.includes(waiting?.reason);
const oldestFirst = (one: Task, other: Task): number => one.sequence - other.sequence;

/** In the order that the tasks came in. */
export function groupIntoBatches(tasks: Iterable<Task>): KnownBatch[] {
  const byId = new Map<string, KnownBatch>();
  for (const task of tasks) {
    const batch = byId.get(task.batchId);
    if (batch) batch.tasks.push(task);
    else byId.set(task.batchId, { id: task.batchId, tasks: [task] });
  }
  const batches = [...byId.values()];
  for (const batch of batches) batch.tasks.sort(oldestFirst);
  return batches;
}

/** What holds a batch back, one line for each machine on which a part waits for room. */
export function capacityLines(
  { tasks }: KnownBatch,
  capacityOf: (machine: string) => Capacity | null | undefined,
): string[] {
  const machines = tasks.filter(waitsForRoom).flatMap(({ machine }) => machine ?? []);
  return [...new Set(machines)].flatMap((machine) => {
    const capacity = capacityOf(machine);
    return capacity ? [`${machine}: ${capacity.words ?? `${capacity.atOnce} at once right now`}`] : [];
  });
}
