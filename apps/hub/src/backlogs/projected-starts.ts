import type { Machine } from '@leeway/protocol';
import { type Provider, ProviderPace, queuedTask, schedule, type ScheduledTask } from '@leeway/scheduler';
import type { TaskEvent } from '../lifecycle/task-events.js';
import { currentAttempt } from '../lifecycle/task-row.js';
import type { Placed } from '../line/lookahead.js';
import type { Snapshot, LineStep } from '../line/snapshot.js';
import { placesOn } from '../placement/room.js';

function providerOf({ task, attempt }: Placed, { offer }: Machine): Provider | null {
  const { accountChoice } = attempt;
  if (accountChoice) return { id: accountChoice.accountId, name: accountChoice.harness, kind: 'program' };
  const endpoint = offer?.endpoints.find(({ name }) => name === task.spec.endpoint);
  return endpoint ? { id: endpoint.name, name: endpoint.name, kind: endpoint.local ? 'local' : 'remote' } : null;
}

function describe(placed: Placed, machine: Machine): ScheduledTask {
  const { id, title, leadId, estimate, worktreeId } = placed.task;
  const folder = worktreeId === null ? placed.attempt.cwd : null;
  return { id, title, leadId, estimate, folder, provider: providerOf(placed, machine) };
}

/** What a machine's own scheduler would report of the tasks that it has, if nothing else were running there. */
export function projectedStarts(machine: Machine, { tasks, now }: Snapshot): LineStep[] {
  const placed = tasks.by('machine', machine.id).flatMap((task): Placed[] => {
    const attempt = currentAttempt(task);
    return attempt?.machineId === machine.id && attempt.wanted === 'run' ? [{ task, attempt }] : [];
  });
  const queued = placed.filter(({ attempt }) => attempt.startedAt === null);
  if (queued.length === 0 || !machine.connected) return [];

  const nowMs = now.getTime();
  // Until a machine has said how big it is, only its places limit it.
  const { processors, memoryMiB } = machine.load ?? { processors: Infinity, memoryMiB: Number.MAX_SAFE_INTEGER };
  const sample = { takenAtMs: nowMs, processors, load: 0, memoryMiB, availableMiB: memoryMiB, stallPercent: 0 };
  const { waiting } = schedule({
    nowMs,
    machine: { sample, heldBy: null, allowsPlanned: true, commands: 0, ceiling: placesOn(machine) },
    providers: new ProviderPace(),
    tight: false,
    working: placed.flatMap((each) => {
      const startedAtMs = each.attempt.startedAt?.getTime();
      const waitsForChildren = tasks.by('parent', each.task.id).length > 0;
      return startedAtMs === undefined ? [] : { ...describe(each, machine), startedAtMs, waitsForChildren };
    }),
    queued: queued.map((each) =>
      queuedTask(describe(each, machine), {
        ...each.task,
        queuedAtMs: each.attempt.offeredAt.getTime(),
        after: tasks.unfinished(each.task.after).map(({ id, title }) => ({ taskId: id, title })),
        parentTaskId: each.task.parentId,
      }),
    ),
  });
  return queued.map(({ task, attempt: { id: attemptId } }) => {
    const why = waiting.get(task.id);
    const event: TaskEvent = why
      ? { type: 'queued', attemptId, waiting: why }
      : { type: 'started', attemptId, startedAt: now };
    return { task, event };
  });
}
