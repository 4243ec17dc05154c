import type { Capacity, Machine, Task, WakeKind } from '@leeway/protocol';
import { showAtOnce } from '../tasks/task-queries.js';
import { showToast } from '../ui/toasts.js';
import type { FleetSocket } from './connection.js';
import { localJson, localSentence } from './local-times.js';
import { machinesQuery, queryClient, refresh, type Topic } from './queries.js';

/** A large fleet sends hundreds of events a second. The page takes them in together, this often. */
const DRAW_EVERY_MS = 400;
/** These ask the hub again, so they go slower still. */
const REFRESH_EVERY_MS = 1000;

const WARNINGS: readonly WakeKind[] = ['run-out', 'ran-out', 'signed-out', 'set-aside'];

/** Keeps what the pages show in step with the socket's events, until the returned function is called. */
export function applyEvents(socket: FleetSocket): () => void {
  const standings = new Map<string, string>();
  const machinesById = new Map<string, Machine>();
  const capacityByName = new Map<string, Capacity>();
  const outdated = new Set<Topic>();

  socket.on('task.updated', (task) => {
    showAtOnce(JSON.parse(localJson(JSON.stringify(task))) as Task);
    outdated.add('tasks').add('round');
  });
  socket.on('machine.updated', (machine) => {
    machinesById.set(machine.id, machine);
    capacityByName.delete(machine.name);
    // Most of these events are only a new sample, which changes no task's condition and needs no attention.
    const standing = JSON.stringify([machine.status, machine.connected, machine.draining, machine.info?.problems]);
    if (standings.get(machine.id) !== standing) outdated.add('tasks').add('round');
    standings.set(machine.id, standing);
  });
  socket.on('task.capacity', ({ machine, ...capacity }) => capacityByName.set(machine, capacity));
  socket.on('accounts.updated', () => outdated.add('accounts').add('round'));
  socket.on('settings.updated', () => void refresh('settings', 'round'));
  socket.on('round.finished', () => outdated.add('round').add('latest-round'));
  socket.on('lead.wake', (wake) => {
    outdated.add('round');
    if (WARNINGS.includes(wake.kind)) showToast('warning', localSentence(wake.text));
  });

  function draw(): void {
    // An answer on its way may be older than these events, and would overwrite them.
    if (machinesById.size + capacityByName.size === 0 || queryClient.isFetching(machinesQuery)) return;
    queryClient.setQueryData(
      machinesQuery.queryKey,
      (known) => known && withChanges(known, machinesById, capacityByName),
    );
    machinesById.clear();
    capacityByName.clear();
  }

  function refreshOutdated(): void {
    if (document.hidden) return;
    for (const topic of outdated) {
      if (queryClient.isFetching({ queryKey: [topic] })) continue;
      outdated.delete(topic);
      void refresh(topic);
    }
  }

  const timers = [setInterval(draw, DRAW_EVERY_MS), setInterval(refreshOutdated, REFRESH_EVERY_MS)];
  return () => timers.forEach(clearInterval);
}

function withChanges(known: Machine[], changed: Map<string, Machine>, capacities: Map<string, Capacity>): Machine[] {
  const byId = new Map([...known.map((machine) => [machine.id, machine] as const), ...changed]);
  return [...byId.values()].map((machine) => {
    const capacity = capacities.get(machine.name);
    return capacity ? { ...machine, capacity } : machine;
  });
}
