import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import type { HubClient } from '@leeway/client';
import { idSchema, type Task } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import { hasEnded } from '@leeway/protocol/task-status';
import { pageOf } from '../pages.js';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { defineTool, LONGEST_WAIT_SECONDS, LOOKS } from '../tool.js';

const MOST_TASKS = 25;
const RESULT_CHARACTERS = 2000;

export const waitForTasks = defineTool({
  name: 'wait_for_tasks',
  title: 'Wait for tasks',
  description: 'Wait for tasks to end, and get the start of each result. While "finished" is false, call it again.',
  annotations: LOOKS,
  input: z.strictObject({
    ids: z
      .array(idSchema)
      .min(1)
      .max(MOST_TASKS)
      .optional()
      .describe('Default: your unfinished tasks, and for "all" the rest of their batches'),
    until: z.enum(['all', 'any']).default('all'),
    seconds: z.number().min(0).max(LONGEST_WAIT_SECONDS).default(LONGEST_WAIT_SECONDS),
  }),
  output: z.object({
    finished: z.boolean(),
    tasks: z.array(taskSummarySchema.extend({ result: z.string().optional(), resultCut: z.literal(true).optional() })),
  }),
  async answer({ ids, until, seconds }, { hub, resultBytes }, cancelled) {
    const { awaited, more } = ids ? { awaited: ids, more: false } : await currentWork(hub, until);
    if (until === 'any' && awaited.length > 0) await waitForAny(hub, awaited, seconds, cancelled);
    const waitSeconds = until === 'all' ? seconds : 0;
    const tasks = await Promise.all(waitForEach(hub, awaited, waitSeconds, cancelled));
    const ended = tasks.filter(({ status }) => hasEnded(status)).length;
    return {
      finished: (ended === tasks.length && !more) || (until === 'any' && ended > 0),
      tasks: tasks.map((task) => ({ ...summarise(task), ...startOfResult(task, resultBytes / tasks.length) })),
    };
  },
});

/** A part that ended before the call still has a result to give, so whole batches count: with none unfinished, the latest. */
async function currentWork(hub: HubClient, until: 'all' | 'any'): Promise<{ awaited: string[]; more: boolean }> {
  const { tasks: unfinished, nextCursor } = await hub.tasks({ status: 'unfinished', limit: MOST_TASKS });
  const recent = until === 'any' && unfinished.length > 0 ? [] : (await hub.tasks({ limit: MOST_TASKS })).tasks;
  const batchIds = new Set((unfinished.length > 0 ? unfinished : recent.slice(0, 1)).map(({ batchId }) => batchId));
  const tasks = [...unfinished, ...recent.filter(({ batchId }) => batchIds.has(batchId))];
  const inLine = tasks.toSorted((one, other) => one.sequence - other.sequence);
  return { awaited: [...new Set(inLine.map(({ id }) => id))], more: nextCursor !== null };
}

function waitForEach(hub: HubClient, ids: string[], waitSeconds: number, signal: AbortSignal): Promise<Task>[] {
  // Every request listens to the signal, and Node takes more than ten listeners for a leak.
  setMaxListeners(Infinity, signal);
  return ids.map((id) => hub.task(id, { waitSeconds }, signal));
}

async function waitForAny(hub: HubClient, ids: string[], waitSeconds: number, cancelled: AbortSignal): Promise<void> {
  const others = new AbortController();
  const signal = AbortSignal.any([cancelled, others.signal]);
  await Promise.race(waitForEach(hub, ids, waitSeconds, signal)).finally(() => others.abort());
}

function startOfResult({ result }: Task, bytes: number): { result?: string; resultCut?: true } {
  if (result === null) return {};
  const { page } = pageOf(excerpt(result, 0, RESULT_CHARACTERS), 0, bytes);
  return page === result ? { result } : { result: page, resultCut: true };
}
