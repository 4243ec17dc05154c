import { z } from 'zod';
import { assignmentSchema } from './assignment.js';
import { LIMITS } from './limits.js';
import { attemptStateSchema } from './orders.js';
import { idSchema, instantSchema } from './primitives.js';

/** Enough of an assignment for a hub that has never heard of its task to take it in. A journal keeps it to the last. */
export const taskOutlineSchema = assignmentSchema.pick({
  title: true,
  cwd: true,
  batchId: true,
  lead: true,
  work: true,
  after: true,
  worktree: true,
  timeoutSeconds: true,
  memoryLimitMiB: true,
});
export type TaskOutline = z.infer<typeof taskOutlineSchema>;

export const recountedAttemptSchema = z.object({
  state: attemptStateSchema,
  /** Left out where the journal does not know. */
  taskId: idSchema.optional(),
  outline: taskOutlineSchema.optional(),
});
export type RecountedAttempt = z.infer<typeof recountedAttemptSchema>;

/** One page of what a machine tells a restored hub: what has ended since the backup, in order, and then the rest. */
export const recountSchema = z.object({
  sentAt: instantSchema,
  attempts: z.array(recountedAttemptSchema).max(LIMITS.pageSize),
  isLast: z.boolean(),
});
export type Recount = z.infer<typeof recountSchema>;
