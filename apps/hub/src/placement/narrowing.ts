import type { Machine, Permission } from '@leeway/protocol';
import { DEFAULT_PERMISSION, narrowerPermission } from '@leeway/protocol/permissions';
import type { TaskRow } from '../lifecycle/task-row.js';
import { unmetBy } from './sites.js';

const MOST_MACHINES_NAMED = 3;

/** Says why a new task will, or may, get less permission than it asked for. */
export function narrowingOf(task: TaskRow, machines: Machine[], asked = DEFAULT_PERMISSION): string | undefined {
  const { spec, permission, machineId } = task;
  if (spec.kind !== 'harness') return undefined;
  const byLead = permission === asked ? [] : [`It asked for ${asked}, and its lead has only ${permission}.`];

  const possible = machines.filter((machine) =>
    machineId ? machine.id === machineId : machine.status !== 'revoked' && !unmetBy(machine, spec),
  );
  const allowedOn = ({ offer }: Machine): Permission =>
    narrowerPermission(permission, offer?.maxPermission ?? permission);
  const narrower = possible.filter((machine) => allowedOn(machine) !== permission);
  const byMachines = narrower
    .slice(0, MOST_MACHINES_NAMED)
    .map((machine) => `On ${machine.name} it gets ${allowedOn(machine)}, not ${permission}.`);
  const fix = narrower.length > 0 ? [`To allow more, run there: leeway allow --max-permission ${permission}`] : [];
  return [...byLead, ...byMachines, ...fix].join(' ') || undefined;
}
