import type { Headline } from '@leeway/protocol';
import { totalPercent } from './bookings.js';
import { courseOf, emptiesAtMs, type Progress } from './forecast/course.js';
import { boundsModel } from './models.js';
import { lowest } from './order.js';
import { type BookedWindow, progressOf, type Standing } from './standing.js';
import { isoTime } from './words.js';

/** A projection is no finer than this. */
const STEP_PERCENT = 5;

/** What is booked counts as used. Spare work's bookings, like its use, set no pace. */
function withBookings(window: BookedWindow, { account }: Standing, nowMs: number): Progress {
  const spareDraws = window.draws.filter((_, index) => account.bookings[index]?.isSpare);
  return {
    ...progressOf(window, nowMs),
    usedPercent: Math.min(100, (window.usedPercent ?? 0) + window.bookedPercent),
    sparePercent: window.sparePercent + totalPercent(spareDraws),
  };
}

/** The one thing to know about an account's quota. */
export function headlineOf(standing: Standing, nowMs: number, forModel?: string): Headline {
  const { windows, spare } = standing;
  const allModel = windows.filter(({ model }) => model === null);
  const bounding = windows.filter(({ model }) => boundsModel(model, forModel ?? null));
  const full = bounding.filter(({ usedPercent }) => (usedPercent ?? 0) >= 100);
  const lastBack = lowest(full, ({ resetsAtMs }) => -(resetsAtMs ?? Infinity));
  if (lastBack) return { kind: 'used-up', at: isoTime(lastBack.resetsAtMs) };

  const longest = lowest(allModel, ({ lengthMs }) => -lengthMs);
  if (!spare || !longest) return { kind: 'unknown' };
  const emptyAtMs = (window: BookedWindow): number | null =>
    window.state === 'measured' ? (emptiesAtMs(withBookings(window, standing, nowMs)) ?? window.runsOutAtMs) : null;
  const soonestMs = Math.min(...bounding.map((window) => emptyAtMs(window) ?? Infinity));
  if (soonestMs < Infinity) return { kind: 'runs-out', at: isoTime(soonestMs) };

  const progress = withBookings(longest, standing, nowMs);
  const leftPercent = 100 - progress.usedPercent;
  const course = longest.state === 'measured' ? courseOf(progress) : null;
  if (!course) return { kind: 'too-early', percent: Math.round(leftPercent) };
  const resetsAtMs = nowMs + longest.untilResetMs;
  const percent = STEP_PERCENT * Math.round((leftPercent - course(nowMs, resetsAtMs)) / STEP_PERCENT);
  return percent > 0 ? { kind: 'expires', percent, at: isoTime(resetsAtMs) } : { kind: 'on-pace' };
}
