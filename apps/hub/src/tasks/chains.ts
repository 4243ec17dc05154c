import { type BatchPart, LIMITS } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { ranOn } from '../lifecycle/effects.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { needContext } from '../line/snapshot.js';
import { tieOf } from '../placement/task-need.js';
import { travels } from '../placement/whereabouts.js';
import { Refusal } from '../platform/refusal.js';

/** A part's `after` as task ids, given the tasks made of the earlier parts. */
export function prerequisiteIds({ after = [] }: BatchPart, earlier: readonly TaskRow[]): string[] {
  return [...new Set(after.flatMap((each) => (typeof each === 'number' ? (earlier[each]?.id ?? []) : each)))];
}

export async function prerequisitesOf(change: TaskChange, { after, leadId }: TaskRow): Promise<TaskRow[]> {
  const found: TaskRow[] = [];
  for (const id of after) {
    const task = await change.find(id);
    if (!task || (leadId !== null && task.leadId !== leadId)) {
      throw new Refusal('not_found', `after: there is no task ${id}. List them with: leeway tasks`);
    }
    found.push(task);
  }
  return found;
}

/** Makes one chain of a new task, its prerequisites, and the chains that those are in. */
export async function joinChain(change: TaskChange, task: TaskRow): Promise<void> {
  const prerequisites = await prerequisitesOf(change, task);
  const chainIds = [...new Set(prerequisites.map(({ id, chainId }) => chainId ?? id))];
  const [chainId, ...merged] = chainIds;
  await refuseIfTooLong(change, prerequisites);
  refuseIfApart(change, task, prerequisites);

  const stored = merged.length > 0 ? await change.load({ chainId: { in: merged } }) : [];
  const others = [...stored, ...merged.flatMap((id) => change.tasks.by('chain', id))];
  for (const member of [...prerequisites, ...others, task]) change.apply(member, { type: 'amend', facts: { chainId } });
  const chainMachineId = prerequisites
    .map((each) => (hasEnded(each.status) && ranOn(each)?.machineId) || each.chainMachineId)
    .find(Boolean);
  if (!chainMachineId) return;
  for (const member of change.tasks.by('chain', chainId ?? null).filter((each) => each.chainMachineId === null)) {
    change.apply(member, { type: 'amend', facts: { chainMachineId } });
  }
}

async function refuseIfTooLong(change: TaskChange, prerequisites: TaskRow[]): Promise<void> {
  let members = prerequisites.filter(({ chainId }) => chainId === null).length;
  for (const chainId of new Set(prerequisites.map((each) => each.chainId))) {
    if (chainId !== null) members += change.tasks.by('chain', chainId).length + (await change.endedIn(chainId));
  }
  if (members < LIMITS.tasksPerChain) return;
  const fix = 'Wait for the prerequisites, then submit this one without after.';
  throw new Refusal('cannot_run', `At most ${LIMITS.tasksPerChain} tasks may be joined by after. ${fix}`);
}

function refuseIfApart(change: TaskChange, task: TaskRow, prerequisites: TaskRow[]): void {
  if (prerequisites.length < 2) return;
  if ([task, ...prerequisites.flatMap((each) => [each, ...change.tasks.by('chain', each.chainId)])].every(travels))
    return;
  const machineIds = prerequisites.flatMap((each) => {
    const joined = { ...task, chainId: each.id, chainMachineId: each.chainMachineId };
    return (
      tieOf({ task: joined, chain: [each, ...change.tasks.by('chain', each.chainId)] }, needContext(change))
        ?.machineId ?? []
    );
  });
  if (new Set(machineIds).size <= 1) return;
  const fix = 'Submit them as one batch, or name one machine for them all.';
  throw new Refusal('cannot_run', `Tasks joined by after run on one machine, and these are on several. ${fix}`);
}
