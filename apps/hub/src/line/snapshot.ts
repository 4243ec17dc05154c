import type { Machine, Settings } from '@leeway/protocol';
import { lineOrder, type Turn, urgencyOf } from '@leeway/scheduler';
import type { Choices, SeatWant } from '../hires/seat-choices.js';
import type { TaskLookup } from '../lifecycle/live-tasks.js';
import type { TaskEvent } from '../lifecycle/task-events.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import type { Chained, NeedContext } from '../placement/task-need.js';

/** All that the line's decisions depend on. A `TaskChange` is one. */
export interface Snapshot {
  now: Date;
  settings: Settings;
  tasks: TaskLookup;
  machines: { all(): Machine[]; get(id: string): Machine | undefined };
  bookings: { choices(want: SeatWant): Choices };
}

/** Enough to say in what order tasks should start, and when. */
export type LineView = Omit<Snapshot, 'bookings'>;

/** A decision about one task, to be applied before the next is asked for. */
export interface LineStep {
  task: TaskRow;
  event: TaskEvent;
}

export function chained(task: TaskRow, { tasks }: Pick<Snapshot, 'tasks'>): Chained {
  return { task, chain: tasks.by('chain', task.chainId).filter(({ id }) => id !== task.id) };
}

export function needContext({ now, settings, machines }: LineView): NeedContext {
  return { nowMs: now.getTime(), settings, nameOf: (id) => machines.get(id)?.name ?? id };
}

export function turnOf({ parentId, priority, leadId, sequence }: TaskRow): Turn {
  return { urgency: urgencyOf({ isChild: parentId !== null, priority }), leadId, sequence };
}

export function workingIn(tasks: TaskLookup): (leadId: string | null) => number {
  return (leadId) => tasks.by('working', leadId ?? '').length;
}

export function taskOrder(workingFor: (leadId: string | null) => number): (one: TaskRow, other: TaskRow) => number {
  const order = lineOrder(workingFor);
  return (one, other) => order(turnOf(one), turnOf(other));
}
