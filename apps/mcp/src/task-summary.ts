import { z } from 'zod';
import { accountNameOf, changesWords, type Task, taskStatusSchema } from '@leeway/protocol';
import { waitingLine } from '@leeway/protocol/waiting-line';

export const taskSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: taskStatusSchema,
  machine: z.string().optional(),
  account: z.string().optional(),
  /** Why it waits, or why it did not succeed. */
  reason: z.string().optional(),
  /** Of a worktree task. */
  changed: z.string().optional(),
});
export type TaskSummary = z.infer<typeof taskSummarySchema>;

export function summarise(task: Task): TaskSummary {
  return {
    id: task.id,
    title: task.title,
    status: task.status,
    machine: task.machine ?? undefined,
    account: task.accountChoice ? accountNameOf(task.accountChoice) : undefined,
    reason: task.waiting ? waitingLine(task.waiting, Date.now()) : (task.reason ?? undefined),
    changed: task.changes ? changesWords(task.changes) : undefined,
  };
}
