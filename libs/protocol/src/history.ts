import { z } from 'zod';
import { instantSchema } from './primitives.js';

export const forecastSchema = z.object({
  runsOutAt: instantSchema,
  basis: z.enum(['average', 'recent-burn', 'rhythm']),
  /** The numbers behind it, in words: "30 points used in the last 3 h". */
  evidence: z.string(),
});
export type Forecast = z.infer<typeof forecastSchema>;

export const windowHistorySchema = z.object({
  id: z.string(),
  model: z.string().nullable(),
  windowMinutes: z.number(),
  /** Oldest first. */
  points: z.array(z.object({ observedAt: instantSchema, usedPercent: z.number(), resetsAt: instantSchema.nullable() })),
  forecast: forecastSchema.nullable(),
});
export type WindowHistory = z.infer<typeof windowHistorySchema>;

export const endedWindowSchema = z.object({
  windowId: z.string(),
  windowMinutes: z.number(),
  endedAt: instantSchema,
  ending: z.enum(['ran-out', 'expired', 'reset-early']),
  usedPercent: z.number(),
  /** Quota that nobody used before the window ended. */
  unusedPercent: z.number(),
});
export type EndedWindow = z.infer<typeof endedWindowSchema>;

export const accountHistorySchema = z.object({
  accountId: z.string(),
  windows: z.array(windowHistorySchema),
  /** Newest first. */
  ended: z.array(endedWindowSchema),
});
export type AccountHistory = z.infer<typeof accountHistorySchema>;

/** What became of one account's weekly quota in a period, in percent of a week. Several weeks can add up past 100. */
export const quotaUseSchema = z.object({
  accountId: z.string(),
  name: z.string(),
  /** Unused when a week ran to its reset, as of its last reading. */
  expiredPercent: z.number(),
  /** Unused when the vendor began a new week early. */
  resetEarlyPercent: z.number(),
  /** Put down to spare work, which takes only what was on course to expire. */
  sparePercent: z.number(),
});
export type QuotaUse = z.infer<typeof quotaUseSchema>;

export const pastWarningSchema = z.object({
  accountId: z.string(),
  name: z.string(),
  windowId: z.string(),
  warnedAt: instantSchema,
  /** A window that `lasted` may have done so because the warning was heeded. */
  outcome: z.enum(['ran-out', 'lasted', 'reset-early', 'open']),
  /** When it ran out or ended. */
  settledAt: instantSchema.nullable(),
  usedPercent: z.number(),
  words: z.string(),
});
export type PastWarning = z.infer<typeof pastWarningSchema>;

export const quotaReportSchema = z.object({
  /** Only the accounts with something to tell. */
  accounts: z.array(quotaUseSchema),
  /** The run-out warnings that were given or settled in the period, oldest first. */
  warnings: z.array(pastWarningSchema),
});
export type QuotaReport = z.infer<typeof quotaReportSchema>;
