import { z } from 'zod';
import { assignmentSchema } from './assignment.js';
import { LIMITS } from './limits.js';
import { attemptStateSchema } from './orders.js';
import { idSchema, instantSchema, pathSchema, textSchema } from './primitives.js';

/** Enough of a task for a hub that has never heard of it to list it. A journal keeps this after the attempt ends. */
export const taskOutlineSchema = z.object({
  title: textSchema(LIMITS.titleCharacters),
  cwd: pathSchema,
  batchId: idSchema,
  leadId: idSchema.nullable(),
});
export type TaskOutline = z.infer<typeof taskOutlineSchema>;

export const recountedAttemptSchema = z.object({
  state: attemptStateSchema,
  /** Left out where the journal does not know. */
  taskId: idSchema.optional(),
  outline: taskOutlineSchema.optional(),
  /** Only until it ends. */
  work: assignmentSchema.shape.work.optional(),
});
export type RecountedAttempt = z.infer<typeof recountedAttemptSchema>;

/** One page of what a machine tells a restored hub: what has ended since the backup, in order, and then the rest. */
export const recountSchema = z.object({
  sentAt: instantSchema,
  attempts: z.array(recountedAttemptSchema).max(LIMITS.pageSize),
  isLast: z.boolean(),
});
export type Recount = z.infer<typeof recountSchema>;
