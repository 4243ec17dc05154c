import { type Reading, SESSION_MINUTES, type UsageWindow, WEEK_MINUTES } from '@leeway/protocol';
import { z } from 'zod';
import { distinctWindows, isoTimeSchema, percentSchema, spendCap, usageWindow } from '../windows.js';

const windowSchema = z.object({ utilization: percentSchema.nullable(), resets_at: isoTimeSchema.nullish() });

const limitSchema = z.object({
  kind: z.string(),
  percent: percentSchema.nullable(),
  resets_at: isoTimeSchema.nullish(),
  scope: z.object({ model: z.object({ display_name: z.string().nullish() }).nullish() }).nullish(),
});

/** In percent. The same shape comes from `get_usage` and from the cache. */
export const rateLimitsSchema = z.object({
  five_hour: windowSchema.nullish(),
  seven_day: windowSchema.nullish(),
  seven_day_opus: windowSchema.nullish(),
  seven_day_sonnet: windowSchema.nullish(),
  model_scoped: z.array(windowSchema.extend({ display_name: z.string() })).nullish(),
  // The vendor leaves these rows untyped, so one that is new to us is passed over.
  limits: z.array(limitSchema.nullable().catch(null)).nullish(),
  extra_usage: z
    .object({ is_enabled: z.boolean(), utilization: percentSchema.nullish().catch(null) })
    .nullish()
    .catch(null),
});
export type ClaudeRateLimits = z.infer<typeof rateLimitsSchema>;

export function readingOf(limits: ClaudeRateLimits, observedAt: string): Reading {
  const windows = [
    ...windowOf(limits.five_hour, SESSION_MINUTES),
    ...windowOf(limits.seven_day, WEEK_MINUTES),
    ...windowOf(limits.seven_day_opus, WEEK_MINUTES, 'opus'),
    ...windowOf(limits.seven_day_sonnet, WEEK_MINUTES, 'sonnet'),
    ...(limits.model_scoped ?? []).flatMap((scoped) => windowOf(scoped, WEEK_MINUTES, scoped.display_name)),
    ...(limits.limits ?? []).flatMap((row) => (row ? windowOfRow(row) : [])),
  ];
  const { is_enabled: canSpend, utilization: spentPercent } = limits.extra_usage ?? {};
  // A seat with no allowance of its own has only its monthly spend limit.
  if (windows.length === 0 && spentPercent != null) return { observedAt, windows: [spendCap(spentPercent, null)] };
  const paidOverage = canSpend && (spentPercent ?? 0) < 100;
  return { observedAt, windows: distinctWindows(windows), ...(paidOverage && { paidOverage }) };
}

function windowOf(window: ClaudeRateLimits['five_hour'], minutes: number, model?: string): UsageWindow[] {
  return window ? [usageWindow({ minutes, model, usedPercent: window.utilization, resetsAt: window.resets_at })] : [];
}

function windowOfRow({ kind, percent, resets_at, scope }: z.infer<typeof limitSchema>): UsageWindow[] {
  const window = { utilization: percent, resets_at };
  const model = scope?.model?.display_name;
  if (kind === 'session') return windowOf(window, SESSION_MINUTES);
  if (kind === 'weekly_all') return windowOf(window, WEEK_MINUTES);
  return kind === 'weekly_scoped' && model ? windowOf(window, WEEK_MINUTES, model) : [];
}
