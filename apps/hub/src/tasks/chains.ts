import { type BatchPart, LIMITS } from '@leeway/protocol';
import { Refusal } from '../platform/refusal.js';
import type { TaskChange } from './task-change.js';
import { tieOf } from './task-need.js';
import type { TaskRow } from './task-row.js';

/** A part's `after` as task ids, given the tasks made of the earlier parts. */
export function prerequisiteIds({ after = [] }: BatchPart, earlier: readonly TaskRow[]): string[] {
  return [...new Set(after.flatMap((each) => (typeof each === 'number' ? (earlier[each]?.id ?? []) : each)))];
}

/** Makes one chain of a new task, its prerequisites, and the chains that those are in. */
export async function joinChain(change: TaskChange, task: TaskRow): Promise<void> {
  const prerequisites = await change.find({ id: { in: task.after }, leadId: task.leadId ?? undefined });
  const unknown = task.after.find((id) => !prerequisites.some((found) => found.id === id));
  if (unknown) throw new Refusal('not_found', `after: there is no task ${unknown}. List them with: leeway tasks`);

  const chainIds = [...new Set(prerequisites.map(({ id, chainId }) => chainId ?? id))];
  const members = await change.find({ OR: [{ chainId: { in: chainIds } }, { id: { in: task.after } }] });
  if (members.length >= LIMITS.tasksPerChain) {
    const fix = 'Wait for the prerequisites, then submit this one without after.';
    throw new Refusal('cannot_run', `At most ${LIMITS.tasksPerChain} tasks may be joined by after. ${fix}`);
  }
  const ties = chainIds.flatMap(
    (chainId) =>
      tieOf(
        task,
        members.filter((each) => (each.chainId ?? each.id) === chainId),
      ) ?? [],
  );
  if (new Set(ties.map(({ machineId }) => machineId)).size > 1) {
    const fix = 'Submit them as one batch, or name one machine for them all.';
    throw new Refusal('cannot_run', `Tasks joined by after run on one machine, and these are on several. ${fix}`);
  }
  for (const member of [...members, task]) await change.set(member, { chainId: chainIds[0] });
}
