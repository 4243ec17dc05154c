import { z } from 'zod';
import { idSchema, replyRequestSchema, type Task } from '@leeway/protocol';
import { refuseIfBeyond } from '../confinement.js';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { ADDS, defineTool } from '../tool.js';

const continuationSchema = taskSummarySchema.extend({ remarks: z.array(z.string()).optional() });

function withRemarks(task: Task): z.infer<typeof continuationSchema> {
  return { ...summarise(task), remarks: task.narrowed ? [task.narrowed] : undefined };
}

export const retryTask = defineTool({
  name: 'retry_task',
  title: 'Retry a task',
  description:
    'Run an ended task again as it was asked, with the tasks that were skipped behind it. Each gets a new id.',
  annotations: ADDS,
  input: z.strictObject({ id: idSchema }),
  output: continuationSchema.extend({ broughtBack: z.array(taskSummarySchema) }),
  async answer({ id }, { hub, confinement }) {
    refuseIfBeyond((await hub.task(id)).request, confinement);
    const retry = await hub.retryTask(id);
    return { ...withRemarks(retry), broughtBack: retry.broughtBack.map(summarise) };
  },
});

export const replyToTask = defineTool({
  name: 'reply_to_task',
  title: 'Reply to a task',
  description:
    "Give an ended task's worker more to do, in the same session and on the same branch. Answers with a new task.",
  annotations: ADDS,
  input: replyRequestSchema.extend({ id: idSchema }),
  output: continuationSchema,
  async answer({ id, ...reply }, { hub, confinement }) {
    refuseIfBeyond((await hub.task(id)).request, confinement);
    return withRemarks(await hub.replyToTask(id, reply));
  },
});
