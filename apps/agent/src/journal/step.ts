import { baseSchema, checkSchema, outcomeSchema } from '@leeway/protocol';
import { z } from 'zod';

/**
 * One of the processes of an attempt in a worktree, which come in this order. Each is journalled before it exists,
 * and has a supervisor of its own. `fix` is the session's one more turn after a failed check.
 */
export const stepSchema = z.object({
  name: z.enum(['setup', 'run', 'check', 'fix', 'recheck']),
  /** Where its part of the attempt's log begins. */
  logOffset: z.number(),
  /** The shell command of a set-up or a check, as the config had it. */
  script: z.string().optional(),
  /** The place among the machine's commands that a script was given, and when. */
  slot: z.object({ id: z.string(), sinceMs: z.number() }).optional(),
  /** How the task's own work ended, once it has. */
  work: outcomeSchema.optional(),
  /** The check that failed. */
  check: checkSchema.optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** How to bundle an ended attempt's changes. */
export const uploadSchema = z.object({
  /** The owner's checkout. */
  source: z.string(),
  /** The commit that its worktree was made from, and the same as its request named it. */
  origin: z.string(),
  named: baseSchema.nullable(),
});
export type Upload = z.infer<typeof uploadSchema>;
