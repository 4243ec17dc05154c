import type { Machine, MachineLoad, Offer } from '@leeway/protocol';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen } from '../terminal/layout.js';
import { ago, counted, dotted } from '../terminal/words.js';

const STATUS_COLOURS = { online: colours.green, unheard: colours.yellow, revoked: colours.dim };

function loadWords({ load, processors, availableMiB, memoryMiB, heldBy }: MachineLoad): string {
  const gib = (mib: number): number => Number((mib / 1024).toFixed(1));
  return dotted(
    `${Math.round(load * 100)}% of ${counted(processors, 'processor')}`,
    `${gib(availableMiB)} of ${gib(memoryMiB)} GiB available`,
    heldBy && colours.yellow(`new work waits (${heldBy})`),
  );
}

export function offerWords({
  folders,
  commands,
  maxPermission,
}: Pick<Offer, 'folders' | 'commands' | 'maxPermission'>): string {
  if (folders.length === 0) return 'Runs no tasks: leeway allow FOLDER there lets it.';
  return `Runs prompts${commands ? ' and commands' : ''} in ${folders.join(', ')} (up to ${maxPermission} permission)`;
}

function machineLines(machine: Machine, screen: Screen): string[] {
  const { name, status, connected, draining, lastHeardAt, load, capacity, offer, info } = machine;
  const live = status === 'online';
  const standing = dotted(
    STATUS_COLOURS[status](status),
    draining && colours.yellow('draining'),
    machine.behind && status !== 'revoked' && colours.yellow(`runs ${info?.version}, older than the hub`),
    live && !connected && 'reports only',
    status === 'unheard' &&
      (lastHeardAt ? `last heard ${ago(lastHeardAt, screen.nowMs)}` : 'its agent has not run yet'),
    live && capacity && dotted(`${capacity.working} working`, `${capacity.waiting} waiting`, capacity.words),
  );
  const details = [
    live && load && loadWords(load),
    offer && colours.dim(offerWords(offer)),
    ...(info?.problems ?? []).map(colours.red),
  ];
  return [
    ...paragraph(`${colours.bold(clip(name, 30))}  `, standing, screen),
    ...details.flatMap((words) => (words && status !== 'revoked' ? paragraph('  ', words, screen) : [])),
  ];
}

export function machinesView(machines: Machine[], screen: Screen): string[] {
  if (machines.length === 0) return ['No machine is linked. leeway link prints the command that adds one.'];
  return machines.flatMap((machine) => machineLines(machine, screen));
}
