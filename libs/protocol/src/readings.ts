import { z } from 'zod';
import { LIMITS } from './limits.js';
import { harnessSchema, instantSchema, nameSchema, pathSchema, sentenceSchema, textSchema } from './primitives.js';

const MINUTES_IN_A_YEAR = 366 * 24 * 60;

export const usageWindowSchema = z.object({
  /** Shown as it was reported. From one reading to the next, a window is known by its length and model. */
  id: nameSchema,
  /** Set when the window bounds only work on this model. */
  model: nameSchema.nullish(),
  /** 0 to 100, or above with paid overage. Null is unknown, never zero. */
  usedPercent: z.number().min(0).max(10_000).nullable(),
  windowMinutes: z.number().min(1).max(MINUTES_IN_A_YEAR),
  resetsAt: instantSchema.nullable().default(null),
});
export type UsageWindow = z.infer<typeof usageWindowSchema>;

export const readingSchema = z.object({
  /** When the vendor measured it, which may be long before it was reported. */
  observedAt: instantSchema,
  windows: z.array(usageWindowSchema).max(LIMITS.windowsPerReading),
  /** The vendor refuses ordinary work, whatever the percentages say. */
  blocked: z.boolean().optional(),
  /** Work past 100% would go on, and cost money. */
  paidOverage: z.boolean().optional(),
});
export type Reading = z.infer<typeof readingSchema>;

/** One profile on one machine. */
export const profileReportSchema = z.object({
  harness: harnessSchema,
  label: nameSchema,
  identity: textSchema(300).min(1).nullable().default(null),
  email: textSchema(320).nullable().default(null),
  plan: nameSchema.nullable().default(null),
  usable: z.boolean().default(true),
  /** Why it is not usable, or why its usage could not be read. */
  reason: sentenceSchema.nullish(),
  signedOut: z.boolean().optional(),
  /** It is signed in, but no work gets through: anywhere for an `account`, and here for a `profile`. */
  refused: z.enum(['account', 'profile']).optional(),
  folder: pathSchema.optional(),
  usage: readingSchema.nullable().default(null),
});
export type ProfileReport = z.infer<typeof profileReportSchema>;
