import { z } from 'zod';
import { instantSchema } from './primitives.js';

export const forecastSchema = z.object({
  runsOutAt: instantSchema,
  basis: z.enum(['average', 'recent-burn']),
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
