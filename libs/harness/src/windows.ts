import { LIMITS, SECOND_MS, type UsageWindow } from '@leeway/protocol';
import { z } from 'zod';
import { nameOf } from './text.js';

export const SESSION_MINUTES = 5 * 60;
export const WEEK_MINUTES = 7 * 24 * 60;

const LAST_INSTANT_MS = Date.UTC(9999, 0);
const NAMED_LENGTHS = new Map([
  [SESSION_MINUTES, 'session'],
  [24 * 60, 'day'],
  [WEEK_MINUTES, 'week'],
  [30 * 24 * 60, 'month'],
]);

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
  const length = NAMED_LENGTHS.get(minutes) ?? `${minutes}min`;
  const facts = { usedPercent: usedPercent ?? null, windowMinutes: minutes, resetsAt: resetsAt ?? null };
  if (model == null) return { id: length, ...facts };
  const scope = modelScope(model);
  return { id: nameOf(`${length}:${scope}`), model: scope, ...facts };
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
