import type { Priority } from '@leeway/protocol';

/** What decides when a task's turn comes. */
export interface Turn {
  /** Lower goes first. */
  urgency: number;
  leadId: string | null;
  /** Lower was submitted earlier. */
  sequence: number;
}

type Submitted = Pick<Turn, 'sequence'> & { priority: Priority };
type WorkingFor = (leadId: string | null) => number;

const PRIORITIES: readonly Priority[] = ['high', 'normal', 'spare'];

/**
 * A child first, since its parent holds memory until it ends; then by priority. On a machine, a task that has
 * waited too long goes before others of its priority.
 */
export function urgencyOf(task: { isChild: boolean; priority: Priority; isOverdue?: boolean }): number {
  const rank = (task.isChild ? 0 : PRIORITIES.length) + PRIORITIES.indexOf(task.priority);
  return 2 * rank + (task.isOverdue ? 0 : 1);
}

/** The one order, of the hub's line and of each machine's queue: by urgency, then the lead with the fewest working, then age. */
export function lineOrder(workingFor: WorkingFor): (one: Turn, other: Turn) => number {
  return (one, other) =>
    one.urgency - other.urgency ||
    (one.leadId === other.leadId ? 0 : workingFor(one.leadId) - workingFor(other.leadId)) ||
    one.sequence - other.sequence;
}

/** `lineOrder`, as far as it holds for as long as a task waits. */
export function byPriorityAndAge(one: Submitted, other: Submitted): number {
  return PRIORITIES.indexOf(one.priority) - PRIORITIES.indexOf(other.priority) || one.sequence - other.sequence;
}

/** The order that comes of starting tasks one by one in `lineOrder`: each start counts as working for its lead. */
export function takingTurns<Item>(
  items: readonly Item[],
  turnOf: (item: Item) => Turn,
  workingFor: WorkingFor,
): Item[] {
  const served = new Map<string | null, number>();
  const byUrgencyAndAge = lineOrder(() => 0);
  return items
    .map((item) => ({ item, turn: turnOf(item), working: 0 }))
    .sort((one, other) => byUrgencyAndAge(one.turn, other.turn))
    .map((entry) => {
      const { leadId } = entry.turn;
      entry.working = served.get(leadId) ?? workingFor(leadId);
      served.set(leadId, entry.working + 1);
      return entry;
    })
    .sort((one, other) => one.turn.urgency - other.turn.urgency || one.working - other.working)
    .map(({ item }) => item);
}
