import type { Batch, BatchPart, Placement, Task } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { ExpectedStarts } from '../line/expected-starts.js';
import { decideFor, verdictOn } from '../line/judge.js';
import { newId } from '../platform/ids.js';
import { admit, joinLine, presentAdmitted } from './admission.js';
import { prerequisiteIds } from './chains.js';
import { leadOf } from './lead-of.js';
import { draftOf } from './task-draft.js';

@Injectable()
export class Submissions {
  constructor(private readonly lifecycle: Lifecycle) {}

  submitTask(request: BatchPart, caller: Caller, remember: Remember<Task>): Promise<Task> {
    return this.lifecycle.change(async (change) => {
      const [task] = (await submit(change, [request], caller)).tasks as [Task];
      return remember(change.tx, task);
    });
  }

  /** All of the parts, or none. */
  submitBatch(parts: BatchPart[], caller: Caller, remember: Remember<Batch>): Promise<Batch> {
    return this.lifecycle.change(async (change) => remember(change.tx, await submit(change, parts, caller)));
  }

  /** A submission up to its decision, then rolled back. What would be refused is shown as a wait, with its candidates. */
  dryRun(part: BatchPart, caller: Caller): Promise<Placement> {
    return this.lifecycle.rehearse(async (change) => {
      const [task] = (await joinAsBatch(change, [part], caller)).tasks as [TaskRow];
      const { placement } = verdictOn(task, decideFor(task, change), change);
      return { ...placement, waiting: placement.waiting && new ExpectedStarts(change).for(task, placement.waiting) };
    });
  }
}

async function submit(change: TaskChange, parts: BatchPart[], caller: Caller): Promise<Batch> {
  const { id, tasks } = await joinAsBatch(change, parts, caller);
  await admit(change, tasks);
  return { id, tasks: await presentAdmitted(change, tasks) };
}

async function joinAsBatch(
  change: TaskChange,
  parts: BatchPart[],
  caller: Caller,
): Promise<{ id: string; tasks: TaskRow[] }> {
  const lead = await leadOf(change, caller);
  const batchId = newId('batch');
  const tasks: TaskRow[] = [];
  for (const part of parts) {
    tasks.push(
      await joinLine(change, { ...draftOf(part, lead, change.machines), batchId, after: prerequisiteIds(part, tasks) }),
    );
  }
  return { id: batchId, tasks };
}
