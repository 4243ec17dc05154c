import type { BacklogItem, BacklogRequest } from '@leeway/protocol';
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Caller } from '../access/caller.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { Refusal } from '../platform/refusal.js';
import { admit, joinLine } from '../tasks/admission.js';
import { prerequisiteIds } from '../tasks/chains.js';
import { leadOf } from '../tasks/lead-of.js';
import { draftOf } from '../tasks/task-draft.js';

export interface JoinedItem {
  task: TaskRow;
  title: string;
  isNew: boolean;
}

/** Rewrapping a prompt, or sending it with other flags, does not make it new. Another place to work does. */
function keyOf({ key, prompt, command, cwd, project, subfolder }: BacklogItem): string {
  const asked = key === undefined ? [prompt?.trim().split(/\s+/), command] : key;
  const where = [cwd && posix.resolve(cwd), project, subfolder];
  return createHash('sha256')
    .update(JSON.stringify([asked, where]))
    .digest('base64url');
}

/** Puts what the backlog lacks in the line. Each item is a batch of its own, and so starts by itself. */
export async function joinBacklog(
  change: TaskChange,
  { name, items }: BacklogRequest,
  caller: Caller,
): Promise<JoinedItem[]> {
  const lead = await leadOf(change, caller);
  const stored = await change.load({ backlog: name, backlogKey: { in: items.map(keyOf) } });
  const known = new Map(stored.map((task) => [task.backlogKey, task]));
  const joined: JoinedItem[] = [];
  for (const item of items) {
    await naming(joined.length, item, async () => {
      const { key, ...part } = item;
      const backlogKey = keyOf(item);
      const draft = { ...draftOf(part, lead, change.machines), backlog: name, backlogKey };
      const earlier = known.get(backlogKey);
      const after = prerequisiteIds(
        part,
        joined.map(({ task }) => task),
      );
      const task = earlier ?? (await joinLine(change, { ...draft, after }));
      known.set(backlogKey, task);
      joined.push({ task, title: draft.title, isNew: !earlier });
      if (!earlier) await admit(change, [task]);
    });
  }
  return joined;
}

/** Among hundreds of items, a refusal has to say which. */
async function naming(index: number, item: BacklogItem, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const begins = (item.title ?? item.prompt ?? item.command?.join(' ') ?? '').trim().slice(0, 40);
    throw new Refusal(error.code, `Nothing was added. Item ${index + 1}, “${begins}”: ${error.message}`);
  }
}
