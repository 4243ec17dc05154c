import type { Headline } from '@leeway/protocol';
import { DAY_MS } from '@leeway/protocol/durations';
import { lowest } from './order.js';
import type { BookedWindow, Standing } from './standing.js';
import { averagePercentPerDay } from './windows.js';
import { isoTime } from './words.js';

/** A projection is no finer than this. */
const STEP_PERCENT = 5;

/** Where a window is heading at its own average, with what is booked counted as used. */
function course(window: BookedWindow): { leftPercent: number; perMs: number | null } {
  const usedPercent = Math.min(100, (window.usedPercent ?? 0) + window.bookedPercent);
  const perDay = window.state === 'measured' ? averagePercentPerDay(window, usedPercent) : null;
  return { leftPercent: 100 - usedPercent, perMs: perDay === null ? null : perDay / DAY_MS };
}

function emptyInMs(window: BookedWindow): number {
  const { leftPercent, perMs } = course(window);
  return perMs && leftPercent / perMs < window.untilResetMs ? leftPercent / perMs : Infinity;
}

/** The one thing to know about an account's quota. */
export function headlineOf({ windows, spare }: Standing, nowMs: number): Headline {
  const allModel = windows.filter(({ model }) => model === null);
  const full = allModel.filter(({ usedPercent }) => (usedPercent ?? 0) >= 100);
  const lastBack = lowest(full, ({ resetsAtMs }) => -(resetsAtMs ?? Infinity));
  if (lastBack) return { kind: 'used-up', at: isoTime(lastBack.resetsAtMs) };

  const longest = lowest(allModel, ({ lengthMs }) => -lengthMs);
  if (!spare || !longest) return { kind: 'unknown' };
  const soonestMs = Math.min(...allModel.map(emptyInMs));
  if (soonestMs < Infinity) return { kind: 'runs-out', at: isoTime(nowMs + soonestMs) };

  const { leftPercent, perMs } = course(longest);
  if (perMs === null) return { kind: 'too-early', percent: Math.round(leftPercent) };
  const percent = STEP_PERCENT * Math.round((leftPercent - perMs * longest.untilResetMs) / STEP_PERCENT);
  return percent > 0 ? { kind: 'expires', percent, at: isoTime(nowMs + longest.untilResetMs) } : { kind: 'on-pace' };
}
