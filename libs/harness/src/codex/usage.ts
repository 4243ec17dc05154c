import type { Reading, UsageWindow } from '@leeway/protocol';
import { z } from 'zod';
import { distinctWindows, epochSecondsSchema, percentSchema, usageWindow, windowMinutesSchema } from '../windows.js';
import type { AppServer } from './app-server.js';

/** The bucket that ordinary work draws on. Any other bounds one model. */
const ORDINARY = 'codex';

const windowSchema = z.object({
  usedPercent: percentSchema.nullable(),
  windowDurationMins: windowMinutesSchema.nullish(),
  resetsAt: epochSecondsSchema.nullish(),
});

const bucketSchema = z.object({
  limitId: z.string().nullish(),
  limitName: z.string().nullish(),
  primary: windowSchema.nullish(),
  secondary: windowSchema.nullish(),
  credits: z.object({ hasCredits: z.boolean() }).nullish().catch(null),
  planType: z.string().nullish(),
});
export type Bucket = z.infer<typeof bucketSchema>;

export const rateLimitsSchema = z.object({
  accountId: z.string().nullish(),
  ordinaryUsageAllowed: z.boolean().nullish(),
  rateLimits: bucketSchema,
  rateLimitsByLimitId: z.record(z.string(), bucketSchema).nullish(),
});
export type RateLimits = z.infer<typeof rateLimitsSchema>;

export function askRateLimits(server: AppServer): Promise<RateLimits> {
  return server.ask('account/rateLimits/read', { excludeResetCreditDetails: true }, rateLimitsSchema);
}

export function readingOf(limits: RateLimits, observedAt: string): Reading {
  const others = Object.entries(limits.rateLimitsByLimitId ?? {}).map(([limitId, bucket]) => ({ ...bucket, limitId }));
  return {
    observedAt,
    windows: distinctWindows([limits.rateLimits, ...others].flatMap(windowsOf)),
    ...(limits.ordinaryUsageAllowed === false && { blocked: true }),
    ...(limits.rateLimits.credits?.hasCredits && { paidOverage: true }),
  };
}

/** A window of unknown length has no pace and no name, so it is left out. */
export function windowsOf({ limitId, limitName, primary, secondary }: Bucket): UsageWindow[] {
  const model = !limitId || limitId === ORDINARY ? null : (limitName ?? limitId);
  return [primary, secondary].flatMap((window) =>
    window?.windowDurationMins
      ? [
          usageWindow({
            minutes: window.windowDurationMins,
            model,
            usedPercent: window.usedPercent,
            resetsAt: window.resetsAt,
          }),
        ]
      : [],
  );
}
