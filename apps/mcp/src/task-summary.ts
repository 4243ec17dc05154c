import { z } from 'zod';
import { accountNameOf, changesWords, type Task, taskStatusSchema } from '@leeway/protocol';
import { conditionLine, troubleOf } from '@leeway/protocol/condition-line';

export const taskSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  status: taskStatusSchema,
  /** What the status alone would hide: stopping, unheard or silent. */
  condition: z.string().optional(),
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
    condition: troubleOf(task),
    machine: task.machine ?? undefined,
    account: task.accountChoice ? accountNameOf(task.accountChoice) : undefined,
    reason: conditionLine(task, Date.now()) ?? undefined,
    changed: task.changes ? changesWords(task.changes) : undefined,
  };
}
