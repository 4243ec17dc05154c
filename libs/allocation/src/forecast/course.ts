import { DAY_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { averagePercentPerDay, elapsedMs } from '../windows.js';
import { otherPercent, type Point } from './cycle.js';
import { type Rhythm, shareBetween } from './rhythm.js';

/** The usual week counts for as much as this share of the present one. */
const USUAL_WEEK_WORTH = 0.05;
/** How many times its likely error an estimate by rhythm is marked down before it may say that a window runs out. */
const CAUTION = 0.85;
/** However alike a few weeks were, the next may differ. */
const LEAST_DRIFT = 0.3;

/** How far a running window has come. */
export interface Progress extends Point {
  lengthMs: number;
  untilResetMs: number;
  rhythm: Rhythm | null;
}

/** The percent of a window that work other than spare is expected to use between two times. */
export type Course = (fromMs: number, toMs: number) => number;

/** By the account's rhythm at this week's level, or else by the window's average. Null while it is too early to tell. */
export function courseOf(progress: Progress): Course | null {
  const { rhythm } = progress;
  if (rhythm) {
    const evidence = otherPercent(progress) + USUAL_WEEK_WORTH * rhythm.usualPercent;
    const level = evidence / (shareRun(progress, rhythm) + USUAL_WEEK_WORTH);
    return (fromMs, toMs) => level * shareBetween(rhythm, fromMs, toMs);
  }
  const perDay = averagePercentPerDay(progress, otherPercent(progress));
  return perDay === null ? null : (fromMs, toMs) => (perDay * (toMs - fromMs)) / DAY_MS;
}

/** The share of a usual week's use that has come by now. */
export function shareRun(progress: Progress, rhythm: Rhythm): number {
  return shareBetween(rhythm, progress.atMs - elapsedMs(progress), progress.atMs);
}

/** When its course empties the window, if that is before the reset. By a rhythm, only if a cautious estimate agrees. */
export function emptiesAtMs(progress: Progress): number | null {
  const { atMs, untilResetMs, rhythm } = progress;
  const course = courseOf(progress);
  const leftPercent = Math.max(0, 100 - progress.usedPercent);
  const wantedPercent = course?.(atMs, atMs + untilResetMs) ?? 0;
  if (!course || wantedPercent * (rhythm ? markdown(progress, rhythm) : 1) <= leftPercent) return null;
  if (!rhythm) return atMs + (untilResetMs * leftPercent) / wantedPercent;
  return firstTime(atMs, atMs + untilResetMs, (timeMs) => course(atMs, timeMs) >= leftPercent);
}

/** A small part of a week says little of the rest, and a small rest is hard to foresee. */
function markdown(progress: Progress, rhythm: Rhythm): number {
  const share = shareRun(progress, rhythm);
  const error = Math.max(rhythm.drift, LEAST_DRIFT) * Math.sqrt(1 / share + 1 / Math.max(1 - share, Number.EPSILON));
  return Math.exp(-CAUTION * error);
}

/** To the minute, for something that is so at `toMs` and stays so once it is. */
export function firstTime(fromMs: number, toMs: number, isSo: (atMs: number) => boolean): number {
  let [earlyMs, lateMs] = [fromMs, toMs];
  while (lateMs - earlyMs > MINUTE_MS) {
    const middleMs = Math.round((earlyMs + lateMs) / 2);
    if (isSo(middleMs)) lateMs = middleMs;
    else earlyMs = middleMs;
  }
  return lateMs;
}
