import {
  LAST_INSTANT_MS,
  LIMITS,
  MONTH_MINUTES,
  SECOND_MS,
  SPEND_CAP,
  type UsageWindow,
  windowKind,
} from '@leeway/protocol';
import { z } from 'zod';
import { nameOf } from './text.js';

/** Each vendor's way to write a time, read into ours. */
export const epochMsSchema = z
  .number()
  .min(0)
  .max(LAST_INSTANT_MS)
  .transform((ms) => new Date(ms).toISOString());
export const epochSecondsSchema = z
  .number()
  .transform((seconds) => seconds * SECOND_MS)
  .pipe(epochMsSchema);
export const isoTimeSchema = z.iso.datetime({ offset: true }).transform(Date.parse).pipe(epochMsSchema);

export const percentSchema = z.number().min(0).max(10_000);
export const windowMinutesSchema = z
  .number()
  .min(1)
  .max(366 * 24 * 60);

interface WindowFacts {
  minutes: number;
  usedPercent: number | null | undefined;
  resetsAt: string | null | undefined;
  model?: string | null;
}

/** Named by its length and model, never by the slot it came in. */
export function usageWindow({ minutes, usedPercent, resetsAt, model }: WindowFacts): UsageWindow {
  const facts = { usedPercent: usedPercent ?? null, windowMinutes: minutes, resetsAt: resetsAt ?? null };
  if (model == null) return { id: windowKind(facts), ...facts };
  const scoped = { model: modelScope(model), ...facts };
  return { id: nameOf(windowKind(scoped)), ...scoped };
}

/** A limit on money, and not an allowance that would go to waste. */
export function spendCap(usedPercent: number, resetsAt: string | null): UsageWindow {
  return { id: SPEND_CAP, usedPercent, windowMinutes: MONTH_MINUTES, resetsAt };
}

export function modelScope(model: string): string {
  return nameOf(model.toLowerCase());
}

/** A vendor may list one window in several places. The first mention wins. */
export function distinctWindows(windows: UsageWindow[]): UsageWindow[] {
  return windows
    .filter(({ id }, index) => windows.findIndex((other) => other.id === id) === index)
    .slice(0, LIMITS.windowsPerReading);
}

/** When the last of the full windows resets, which is when work can go on. */
export function liftsAt(windows: UsageWindow[]): string | undefined {
  return windows
    .flatMap(({ usedPercent, resetsAt }) => ((usedPercent ?? 0) >= 100 && resetsAt ? [resetsAt] : []))
    .sort()
    .at(-1);
}
