import type {
  AccountChoice,
  AttemptState,
  BatchPart,
  Machine,
  RecountedAttempt,
  TaskOutline,
  Work,
} from '@leeway/protocol';
import { skipReason } from '../lifecycle/effects.js';
import { goesOnAfter } from '../lifecycle/endings.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import { currentAttempt, isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { draftOf } from '../tasks/task-draft.js';

/**
 * Takes in an attempt that was offered after the backup, and its task too if that is as new. Answers with the task
 * if the attempt now speaks for it.
 */
export async function adopt(
  change: TaskChange,
  machine: Machine,
  { state, taskId, outline }: RecountedAttempt,
): Promise<TaskRow | undefined> {
  // Machines recount in any order, so only a task's last attempt may speak: an earlier one would displace it.
  if (!taskId || (state.state === 'ended' && goesOnAfter(state.outcome))) return undefined;
  const found = (await change.find(taskId)) ?? (outline && (await recreate(change, machine, taskId, outline)));
  const task = found && leaveFor(change, found, machine);
  if (!task || !isInLine(task)) return undefined;

  const attempt = {
    id: state.attemptId,
    machineId: machine.id,
    machineName: machine.name,
    cwd: outline?.cwd ?? task.cwd ?? '',
    accountChoice: outline ? choiceOf(change, machine, outline.work) : null,
  };
  return skipIfDoomed(change, change.apply(task, { type: 'offer', attempt, booked: false }), state);
}

function leaveFor(change: TaskChange, task: TaskRow, { name }: Machine): TaskRow {
  const attempt = currentAttempt(task);
  if (!attempt) return task;
  const outcome = { kind: 'withdrawn', reason: `It went on to ${name} after the backup` } as const;
  return change.apply(task, { type: 'ended', attemptId: attempt.id, outcome });
}

async function recreate(change: TaskChange, machine: Machine, id: string, outline: TaskOutline): Promise<TaskRow> {
  const { title, cwd, batchId, work, worktree, timeoutSeconds, memoryLimitMiB } = outline;
  const lead = outline.lead && (await change.tx.lead.findUnique({ where: { id: outline.lead.id } }));
  const limits = { timeoutSeconds: timeoutSeconds ?? undefined, memoryLimitMiB: memoryLimitMiB ?? undefined };
  // Where else it was allowed to run is not known.
  const request = { title, cwd, worktree, machine: machine.id, ...limits, ...requestOf(work) };
  const draft = draftOf(request, null, change.machines);
  return change.create({
    ...draft,
    id,
    batchId,
    leadId: lead?.id ?? null,
    leadName: lead?.name ?? null,
    after: outline.after.map(({ taskId }) => taskId),
    worktreeId: worktree ? id : null,
    spec: { ...draft.spec, private: outline.lead?.private ?? false },
  });
}

function requestOf(work: Work): Partial<BatchPart> {
  if (work.kind === 'command') return { command: work.command };
  const asked = { prompt: work.prompt, model: work.model ?? undefined };
  if (work.kind === 'endpoint') return { ...asked, endpoint: work.endpoint };
  return { ...asked, harness: work.harness, permission: work.permission };
}

function choiceOf({ bookings }: TaskChange, { name: machine }: Machine, work: Work): AccountChoice | null {
  if (work.kind !== 'harness' || !bookings.knows(work.accountId)) return null;
  const { harness, accountId, accountLabel: account, profileLabel, model } = work;
  const reason = 'Chosen after the backup that was restored';
  return { harness, account, accountId, machine, profile: null, profileLabel, model, reason };
}

/** What it waits for may have failed earlier in the same recount, before this task was there to be skipped. */
async function skipIfDoomed(change: TaskChange, task: TaskRow, { state }: AttemptState): Promise<TaskRow> {
  for (const id of state === 'queued' ? task.after : []) {
    const prerequisite = await change.find(id);
    const reason = prerequisite && skipReason(prerequisite);
    if (reason) return change.apply(task, { type: 'skip', reason });
  }
  return task;
}
