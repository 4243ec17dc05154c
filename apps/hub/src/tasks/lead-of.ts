import type { Rows } from '@leeway/database';
import { narrowerPermission, type Permission } from '@leeway/protocol';
import type { Caller } from '../access/caller.js';
import { Refusal } from '../platform/refusal.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import { currentAttempt, type TaskRow } from '../lifecycle/task-row.js';

export type SubmittingLead = Rows.Lead & { parentCwd?: string };

/** A lead that is itself a task passes on its privacy, fences and permission, and gives up its place while its children work. */
export async function leadOf(change: TaskChange, { leadId }: Caller): Promise<SubmittingLead | null> {
  if (leadId === null) return null;
  const lead = await change.tx.lead.findUnique({ where: { id: leadId } });
  if (!lead) throw new Refusal('unauthorized', 'This lead has been removed.');
  if (lead.taskId === null) return lead;
  const [parent] = change.tasks.unfinished([lead.taskId]);
  if (!parent) throw new Refusal('task_ended', 'This task has ended, so it can delegate no more.');
  // Its stop has already reached its children, and would miss a new one.
  if (currentAttempt(parent)?.wanted === 'stop')
    throw new Refusal('task_ended', 'This task is being stopped, so it can delegate no more.');
  if (parent.parentId !== null)
    throw new Refusal('forbidden', 'A delegated task cannot delegate in turn. Do this part yourself.');
  if (parent.machineId !== null) change.hinted.add(parent.machineId);
  const permission = narrowerPermission(lead.permission as Permission, grantedTo(parent, change));
  return { ...lead, permission, private: lead.private || parent.spec.private, parentCwd: currentAttempt(parent)?.cwd };
}

/** A harness runs with what its machine grants, which may be less than its task asked for. */
function grantedTo({ spec, permission, machineId }: TaskRow, { machines }: TaskChange): Permission {
  if (spec.kind === 'command') return permission;
  return narrowerPermission(permission, machines.get(machineId ?? '')?.offer?.maxPermission ?? 'read-only');
}
