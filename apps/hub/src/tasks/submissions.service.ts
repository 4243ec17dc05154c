import { type Batch, type BatchPart, LIMITS, type Placement, type Task } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import { joinChain, prerequisiteIds } from './chains.js';
import { endTask, skipReason } from './ending.js';
import { leadOf } from './lead-of.js';
import { carryOut, decideFor } from './placing.js';
import type { TaskChange } from './task-change.js';
import { TaskDesk } from './task-desk.js';
import { draftOf } from './task-draft.js';
import { type TaskRow, UNFINISHED } from './task-row.js';
import { presentTask } from './task-view.js';

/** Thrown to end a dry run's transaction without a commit. */
class Rehearsed extends Error {
  constructor(readonly placement: Placement) {
    super();
  }
}

@Injectable()
export class Submissions {
  constructor(private readonly desk: TaskDesk) {}

  submitTask(request: BatchPart, caller: Caller, remember: Remember<Task>): Promise<Task> {
    return this.desk.change(async (change) => {
      const [task] = (await submit(change, [request], caller)).tasks as [Task];
      return remember(change.tx, task);
    });
  }

  /** All of the parts, or none. */
  submitBatch(parts: BatchPart[], caller: Caller, remember: Remember<Batch>): Promise<Batch> {
    return this.desk.change(async (change) => remember(change.tx, await submit(change, parts, caller)));
  }

  /** A submission up to its decision, then rolled back. What would be refused is shown as a wait, with its candidates. */
  async dryRun(part: BatchPart, caller: Caller): Promise<Placement> {
    const rehearsal = this.desk.change(async (change): Promise<never> => {
      const [task] = (await createBatch(change, [part], caller)).tasks as [TaskRow];
      throw new Rehearsed((await decideFor(change, task, await change.chainOf(task))).placement);
    });
    return rehearsal.catch((thrown: unknown) => {
      if (thrown instanceof Rehearsed) return thrown.placement;
      throw thrown;
    });
  }
}

async function submit(change: TaskChange, parts: BatchPart[], caller: Caller): Promise<Batch> {
  await checkQueue(change, parts.length);
  const { id, tasks } = await createBatch(change, parts, caller);
  for (const task of tasks) await admit(change, task);
  return { id, tasks: tasks.map(presentTask) };
}

async function checkQueue({ tx }: TaskChange, adding: number): Promise<void> {
  if ((await tx.task.count({ where: UNFINISHED })) + adding <= LIMITS.unfinishedTasks) return;
  throw new Refusal(
    'queue_full',
    `At most ${LIMITS.unfinishedTasks} tasks may be unfinished. Wait for some, or stop some.`,
  );
}

async function createBatch(
  change: TaskChange,
  parts: BatchPart[],
  caller: Caller,
): Promise<{ id: string; tasks: TaskRow[] }> {
  const lead = await leadOf(change, caller);
  const shared = { batchId: newId('batch'), leadId: lead?.id, leadName: lead?.name, parentId: lead?.taskId };
  const tasks: TaskRow[] = [];
  for (const part of parts) {
    const { spec, ...draft } = draftOf(part, lead, change.machines);
    const after = prerequisiteIds(part, tasks);
    const task = await change.create({
      ...draft,
      ...shared,
      spec: { ...spec },
      after,
      status: 'queued',
      deniedTools: [],
      createdAt: change.now,
    });
    if (after.length > 0) await joinChain(change, task);
    tasks.push(task);
  }
  return { id: shared.batchId, tasks };
}

async function admit(change: TaskChange, task: TaskRow): Promise<void> {
  const chain = await change.chainOf(task);
  const reason = chain
    .filter(({ id }) => task.after.includes(id))
    .map(skipReason)
    .find(Boolean);
  if (reason) return endTask(change, task, { status: 'skipped', reason });

  const decision = await decideFor(change, task, chain);
  if (decision.refusal) throw new Refusal(decision.refusal.code, decision.refusal.detail);
  await carryOut(change, task, decision);
}
