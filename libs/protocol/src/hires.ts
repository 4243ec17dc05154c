import { z } from 'zod';
import { absolutePathSchema, harnessSchema, instantSchema, modelSchema, nameSchema, pageShape } from './primitives.js';

export const hireRequestSchema = z.strictObject({
  harness: harnessSchema.optional(),
  /** A name, label or id. A named account is used or refused, never swapped. */
  account: nameSchema.optional(),
  role: nameSchema.optional(),
  model: modelSchema.optional(),
  machine: nameSchema.optional(),
  /** Where the work happens, for accounts fenced to certain folders. */
  cwd: absolutePathSchema.optional(),
  /** How long the work is expected to take. */
  minutes: z.number().positive().max(1440).optional(),
  /**
   * The owner will sit at this session. It may use what is kept back, if the account is named or no other will do,
   * and a draining machine. A task's lead may not ask for it.
   */
  attended: z.boolean().optional(),
  /** The id of an account to leave, even if a role or the fleet default names it. */
  insteadOf: nameSchema.optional(),
});
export type HireRequest = z.infer<typeof hireRequestSchema>;

export const accountChoiceSchema = z.object({
  harness: harnessSchema,
  /** Its label. People are shown `accountNameOf(choice)`. */
  account: z.string(),
  /** Its name when it was chosen. Missing from a choice made by 0.1.0. */
  accountName: z.string().optional(),
  accountId: z.string(),
  machine: z.string(),
  /** The profile's folder on that machine, or null if the machine did not report one. */
  profile: z.string().nullable(),
  /** The profile's label there, which may differ from the account's. */
  profileLabel: z.string(),
  model: z.string().nullable(),
  reason: z.string(),
});
export type AccountChoice = z.infer<typeof accountChoiceSchema>;

/** A live seat: a hire's lease, a lead's own session, or a harness task. */
export const hireSchema = z.object({
  id: z.string(),
  kind: z.enum(['hire', 'session', 'task']),
  leadId: z.string().nullable(),
  createdAt: instantSchema,
  /** Null for a task's seat, which lasts as long as its attempt. */
  expiresAt: instantSchema.nullable(),
  accountChoice: accountChoiceSchema,
});
export type Hire = z.infer<typeof hireSchema>;

export const hireListSchema = z.object({ hires: z.array(hireSchema), ...pageShape });
export type HireList = z.infer<typeof hireListSchema>;
