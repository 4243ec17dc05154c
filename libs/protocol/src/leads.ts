import { z } from 'zod';
import { hireSchema } from './hires.js';
import { LIMITS } from './limits.js';
import { harnessSchema, idSchema, instantSchema, nameSchema, pageQuerySchema, pageShape } from './primitives.js';
import { waitSecondsSchema } from './tasks.js';

export const leadRequestSchema = z.strictObject({
  name: nameSchema,
  /** The planner shows its tasks only to their own provider or to a model on their machine. */
  private: z.boolean().optional(),
});
export type LeadRequest = z.infer<typeof leadRequestSchema>;

export const issuedLeadSchema = z.object({ id: z.string(), name: z.string(), token: z.string() });
export type IssuedLead = z.infer<typeof issuedLeadSchema>;

export const leadSchema = z.object({
  id: z.string(),
  name: z.string(),
  private: z.boolean(),
  /** Set when the lead is a harness session. */
  harness: harnessSchema.nullable(),
  machine: z.string().nullable(),
  seats: z.array(hireSchema),
  unreadWakes: z.number().int(),
  createdAt: instantSchema,
});
export type Lead = z.infer<typeof leadSchema>;

export const leadListSchema = z.object({ leads: z.array(leadSchema), ...pageShape });
export type LeadList = z.infer<typeof leadListSchema>;

export const wakeKindSchema = z.enum([
  'run-out',
  'ran-out',
  'recovered',
  'signed-out',
  'set-aside',
  'task-ended',
  'handed-on',
  'task-swelled',
  'task-silent',
  /** For webhooks only. */
  'digest',
  'machine-copied',
]);
export type WakeKind = z.infer<typeof wakeKindSchema>;

export const wakeSchema = z.object({
  id: z.string(),
  leadId: z.string(),
  kind: wakeKindSchema,
  accountId: z.string().optional(),
  taskId: z.string().optional(),
  text: z.string(),
  createdAt: instantSchema,
  readAt: instantSchema.nullable(),
});
export type Wake = z.infer<typeof wakeSchema>;

export const wakeQuerySchema = pageQuerySchema.extend({
  unread: z.stringbool().default(false),
  waitSeconds: waitSecondsSchema,
});
export type WakeQuery = z.infer<typeof wakeQuerySchema>;

/** Oldest first. */
export const wakeListSchema = z.object({ wakes: z.array(wakeSchema), ...pageShape });
export type WakeList = z.infer<typeof wakeListSchema>;

/** Without `ids`, all of the lead's wakes. */
export const readWakesRequestSchema = z.strictObject({ ids: z.array(idSchema).max(LIMITS.pageSize).optional() });
export type ReadWakesRequest = z.infer<typeof readWakesRequestSchema>;
