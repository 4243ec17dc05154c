import type { Reading, UsageWindow } from '@leeway/protocol';
import { z } from 'zod';
import {
  distinctWindows,
  epochSecondsSchema,
  percentSchema,
  spendCap,
  usageWindow,
  windowMinutesSchema,
} from '../windows.js';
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
  individualLimit: z
    .object({ limit: z.string(), remainingPercent: z.number(), resetsAt: epochSecondsSchema.nullish().catch(null) })
    .nullish()
    .catch(null),
  spendControlReached: z.boolean().nullish().catch(null),
  planType: z.string().nullish(),
});
export type Bucket = z.infer<typeof bucketSchema>;

export const rateLimitsSchema = z.object({
  accountId: z.string().nullish(),
  ordinaryUsageAllowed: z.boolean().nullish(),
  rateLimits: bucketSchema,
  rateLimitsByLimitId: z.record(z.string(), bucketSchema).nullish(),
});
export type CodexRateLimits = z.infer<typeof rateLimitsSchema>;

export function askRateLimits(server: AppServer): Promise<CodexRateLimits> {
  return server.ask('account/rateLimits/read', { excludeResetCreditDetails: true }, rateLimitsSchema);
}

export function readingOf(limits: CodexRateLimits, observedAt: string): Reading {
  const others = Object.entries(limits.rateLimitsByLimitId ?? {}).map(([limitId, bucket]) => ({ ...bucket, limitId }));
  const { rateLimits: ordinary, ordinaryUsageAllowed } = limits;
  const cap = spendCapOf(ordinary);
  const isCapped = cap?.usedPercent === 100;
  // Beside an allowance, the cap bounds only what is spent past it.
  const onlyCap = cap && windowsOf(ordinary).length === 0 ? [cap] : [];
  return {
    observedAt,
    windows: distinctWindows([...onlyCap, ...[ordinary, ...others].flatMap(windowsOf)]),
    // The vendor's word is about included usage, of which a seat with only a cap has none.
    ...(ordinaryUsageAllowed === false && onlyCap.length === 0 && { blocked: true }),
    ...(ordinary.credits?.hasCredits && !isCapped && onlyCap.length === 0 && { paidOverage: true }),
  };
}

function spendCapOf({ individualLimit: cap, spendControlReached }: Bucket): UsageWindow | null {
  if (spendControlReached) return spendCap(100, cap?.resetsAt ?? null);
  if (!cap || cap.limit === 'unlimited') return null;
  return spendCap(Math.min(100, Math.max(0, 100 - cap.remainingPercent)), cap.resetsAt ?? null);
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
