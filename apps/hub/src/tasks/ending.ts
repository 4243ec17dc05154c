import type { TaskStatus } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { wait } from '../placement/hindrance.js';
import type { TaskChange } from './task-change.js';
import { currentAttempt, type TaskRow, UNFINISHED } from './task-row.js';
import { endedWake } from './task-wakes.js';

export type FinalStatus = Exclude<TaskStatus, 'queued' | 'running'>;

export const STOPPED_ON_REQUEST = 'Stopped on request';

const DID_NOT_SUCCEED: Partial<Record<TaskStatus, string>> = {
  failed: 'failed',
  stopped: 'was stopped',
  skipped: 'was skipped',
  lost: 'was lost',
};

export async function endTask(
  change: TaskChange,
  task: TaskRow,
  ending: { status: FinalStatus } & Partial<
    Pick<TaskRow, 'reason' | 'endedAt' | 'exitCode' | 'result' | 'deniedTools'>
  >,
): Promise<void> {
  await change.set(task, { endedAt: change.now, ...ending, attemptId: null, waiting: null });
  change.wakes.push(endedWake(task));
  if (task.parentId !== null) await hintParent(change, task.parentId);
  if (task.chainId === null) return;
  change.placesOpened = true;
  const reason = skipReason(task);
  if (reason === null) return;
  for (const dependent of await change.find({ ...UNFINISHED, chainId: task.chainId, after: { has: task.id } })) {
    await skip(change, dependent, reason);
  }
}

/** Why what comes after this task cannot run. Null while it still may. */
export function skipReason({ status, title }: TaskRow): string | null {
  const fate = DID_NOT_SUCCEED[status];
  return fate ? `It comes after “${title}”, which ${fate}` : null;
}

/** A parent takes its place again once its last child has ended. */
async function hintParent(change: TaskChange, parentId: string): Promise<void> {
  const parent = await change.tx.task.findUnique({ where: { id: parentId }, select: { machineId: true } });
  if (parent?.machineId) change.hinted.add(parent.machineId);
}

/** A task that a machine holds has stopped only once that machine says so. */
export async function stopTask(change: TaskChange, task: TaskRow): Promise<void> {
  if (hasEnded(task.status)) return;
  const attempt = currentAttempt(task);
  if (!attempt) return endTask(change, task, { status: 'stopped', reason: STOPPED_ON_REQUEST });
  await change.setAttempt(task, attempt, { wanted: 'stop' });
  if (task.status === 'queued' && !change.machines.get(attempt.machineId)?.connected) {
    await change.set(task, { waiting: wait('machine', `Stops when ${attempt.machineName} is heard from`) });
  }
}

async function skip(change: TaskChange, task: TaskRow, reason: string): Promise<void> {
  if (hasEnded(task.status)) return;
  const attempt = currentAttempt(task);
  if (attempt) {
    await change.setAttempt(task, attempt, { wanted: 'stop' });
    change.bookings.end(attempt.id);
  }
  await endTask(change, task, { status: 'skipped', reason });
}
