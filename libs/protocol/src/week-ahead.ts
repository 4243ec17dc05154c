import { z } from 'zod';
import { harnessSchema, instantSchema } from './primitives.js';

/** One account's longest window for all models, from now to its reset. */
export const accountAheadSchema = z.object({
  accountId: z.string(),
  name: z.string(),
  harness: harnessSchema,
  planWeight: z.number(),
  keepBackPercent: z.number(),
  /** Null while its usage is unknown. */
  usedPercent: z.number().nullable(),
  /** Null while the window has not started. */
  resetsAt: instantSchema.nullable(),
  sessionResetsAt: instantSchema.nullable(),
  /** What the rest is projected from. Null while it is too early to tell. */
  basis: z.enum(['average', 'rhythm']).nullable(),
  /** The expected use from now to the reset, with no more spare work. Empty without a basis. */
  points: z.array(z.object({ at: instantSchema, usedPercent: z.number() })),
  runsOutAt: instantSchema.nullable(),
  /** What would be unused at the reset, with no more spare work. */
  expiresPercent: z.number().nullable(),
  /** When spare work would start, if any waited, and the most that it would use. */
  spare: z.object({ startsAt: instantSchema, percent: z.number() }).nullable(),
  /** What spare work has used of this window so far. */
  spareUsedPercent: z.number(),
});
export type AccountAhead = z.infer<typeof accountAheadSchema>;

/** Whether a harness's accounts last as a whole, with work steered off any that runs out. */
export const harnessAheadSchema = z.object({
  harness: harnessSchema,
  /** Null when too little is known. */
  lasts: z.boolean().nullable(),
  runsOutAt: instantSchema.nullable(),
  words: z.string(),
});
export type HarnessAhead = z.infer<typeof harnessAheadSchema>;

export const weekAheadSchema = z.object({
  observedAt: instantSchema,
  accounts: z.array(accountAheadSchema),
  harnesses: z.array(harnessAheadSchema),
  /** How many spare tasks wait. */
  spareWaiting: z.number().int(),
});
export type WeekAhead = z.infer<typeof weekAheadSchema>;
