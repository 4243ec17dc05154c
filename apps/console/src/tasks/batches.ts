import type { Capacity, Task, WaitingReason } from '@leeway/protocol';

export interface KnownBatch {
  id: string;
  /** In the order they were delegated. */
  tasks: [Task, ...Task[]];
}

/** The list draws a card whole. */
const MOST_IN_A_CARD = 12;
const WAITS_FOR_ROOM: readonly (WaitingReason | undefined)[] = ['room', 'cpu', 'memory'];

const waitsForRoom = ({ waiting }: Task): boolean => WAITS_FOR_ROOM.includes(waiting?.reason);
const oldestFirst = (one: Task, other: Task): number => one.sequence - other.sequence;

/** In the order that the tasks came in. A backlog's items are shown as batches too. */
export function groupIntoBatches(tasks: Iterable<Task>): KnownBatch[] {
  const batches: KnownBatch[] = [];
  const filling = new Map<string, KnownBatch>();
  for (const task of tasks) {
    const key = task.backlog ?? task.batchId;
    const batch = filling.get(key);
    if (batch && batch.tasks.length < MOST_IN_A_CARD) batch.tasks.push(task);
    else {
      const begun: KnownBatch = { id: task.id, tasks: [task] };
      filling.set(key, begun);
      batches.push(begun);
    }
  }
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
