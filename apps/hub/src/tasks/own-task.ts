import type { Caller } from '../access/caller.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { Refusal } from '../platform/refusal.js';

/** To a lead, another's task is one that does not exist. */
export function visibleTo({ leadId }: Caller): { leadId?: string } {
  return leadId === null ? {} : { leadId };
}

export function noSuchTask(id: string): Refusal {
  return new Refusal('not_found', `There is no task ${id}. List them with: leeway tasks`);
}

export async function findOwn(change: TaskChange, id: string, { leadId }: Caller): Promise<TaskRow> {
  const task = await change.find(id);
  if (!task || (leadId !== null && task.leadId !== leadId)) throw noSuchTask(id);
  return task;
}
