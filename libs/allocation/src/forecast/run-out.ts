import type { Forecast, UsageSettings } from '@leeway/protocol';
import { durationWords, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { lowest } from '../order.js';
import { elapsedMs, isWeekly } from '../windows.js';
import { percentWords } from '../words.js';
import { courseOf, type Progress, emptiesAtMs, shareRun } from './course.js';
import { type Cycle, otherPercent, pointsOf } from './cycle.js';
import type { Rhythm } from './rhythm.js';

export interface RunOut {
  atMs: number;
  basis: Forecast['basis'];
  evidence: string;
}

const BURN_LOOKBACK_MS = 4 * HOUR_MS;
const BURN_MIN_POINTS = 8;
/** A burn counts once this many more like it would empty the window. */
const BURNS_FROM_EMPTY = 1.1;

/** A week has left its rhythm while any of these spans holds a burn of this many times what the rhythm expects. */
const DEPARTURE_SPANS_MS = [BURN_LOOKBACK_MS, 12 * HOUR_MS, 24 * HOUR_MS];
const DEPARTURE_MULTIPLE = 8;
/** The average takes idle hours to be worked from now on. It takes two whole sessions to show that. */
const NEW_HABIT_POINTS = 28;

function progressOf({ resetsAtMs, latest }: Cycle, windowMinutes: number, rhythm: Rhythm | null): Progress {
  const lengthMs = windowMinutes * MINUTE_MS;
  return { ...latest, lengthMs, untilResetMs: resetsAtMs === null ? lengthMs : resetsAtMs - latest.atMs, rhythm };
}

/** The pace that the ranking uses: everything used, over all the time that the window has run. */
export function byWindowAverage(cycle: Cycle, windowMinutes: number): RunOut | null {
  const progress = progressOf(cycle, windowMinutes, null);
  const atMs = emptiesAtMs(progress);
  if (atMs === null) return null;
  const evidence = `${percentWords(progress.usedPercent)} used in the window's first ${durationWords(elapsedMs(progress))}`;
  return { atMs: Math.round(atMs), basis: 'average', evidence };
}

/** The rise to the latest reading from the lowest within a span, and how many readings show it. */
function burnWithin(cycle: Cycle, lookbackMs: number): { points: number; fromMs: number; witnesses: number } {
  const { latest } = cycle;
  const recent = pointsOf(cycle).filter(({ atMs }) => atMs >= latest.atMs - lookbackMs);
  const start = lowest(recent.toReversed(), otherPercent) ?? latest;
  const witnesses = recent.filter(({ atMs }) => atMs > start.atMs).length;
  return { points: otherPercent(latest) - otherPercent(start), fromMs: start.atMs, witnesses };
}

/**
 * The pace of the last few hours. Work comes in bursts and most bursts end harmlessly, so one counts
 * only when it is large beside what is left, or so early that the average cannot see it yet.
 */
function byRecentBurn(cycle: Cycle, windowMinutes: number): RunOut | null {
  const { atMs, usedPercent } = cycle.latest;
  const { points, fromMs, witnesses } = burnWithin(cycle, BURN_LOOKBACK_MS);
  if (points < BURN_MIN_POINTS || witnesses < 2) return null;

  const nearlyEmpty = 100 - usedPercent <= BURNS_FROM_EMPTY * points;
  const averageIsBlind = courseOf(progressOf(cycle, windowMinutes, null)) === null;
  if (!nearlyEmpty && !averageIsBlind) return null;
  const spanMs = atMs - fromMs;
  return {
    atMs: Math.round(atMs + ((100 - usedPercent) * spanMs) / points),
    basis: 'recent-burn',
    evidence: `${Math.round(points)} points used in the last ${durationWords(spanMs)}, to ${percentWords(usedPercent)}`,
  };
}

/** The account's usual week, scaled to how this one has gone so far. */
function byRhythm(progress: Progress, rhythm: Rhythm): RunOut | null {
  const atMs = emptiesAtMs(progress);
  if (atMs === null) return null;
  const usualShare = percentWords(Math.round(100 * shareRun(progress, rhythm)));
  const evidence = `${percentWords(progress.usedPercent)} used, and in its last ${rhythm.weeks} weeks only ${usualShare} of the use had come by now`;
  return { atMs, basis: 'rhythm', evidence };
}

/** The largest recent burn that the rhythm did not expect, or 0. */
function unexpectedPoints(cycle: Cycle, progress: Progress): number {
  const course = courseOf(progress);
  const burns = DEPARTURE_SPANS_MS.map((spanMs) => {
    const { points } = burnWithin(cycle, spanMs);
    const expected = course?.(progress.atMs - spanMs, progress.atMs) ?? 0;
    return points > DEPARTURE_MULTIPLE * expected ? points : 0;
  });
  return Math.max(...burns);
}

/** The soonest that any rule sees the window empty before its reset. A rhythm that holds is the only rule. */
export function forecastRunOut(cycle: Cycle, windowMinutes: number, rhythm: Rhythm | null = null): RunOut | null {
  const { resetsAtMs, latest } = cycle;
  if (resetsAtMs === null || latest.usedPercent >= 100) return null;
  const progress = progressOf(cycle, windowMinutes, rhythm);
  const unexpected = rhythm ? unexpectedPoints(cycle, progress) : Infinity;
  if (rhythm && unexpected < BURN_MIN_POINTS) return byRhythm(progress, rhythm);
  const runOuts = [
    unexpected >= NEW_HABIT_POINTS ? byWindowAverage(cycle, windowMinutes) : null,
    byRecentBurn(cycle, windowMinutes),
    rhythm && byRhythm(progress, rhythm),
  ].filter((runOut): runOut is RunOut => runOut !== null && runOut.atMs < resetsAtMs);
  return lowest(runOuts, ({ atMs }) => atMs) ?? null;
}

/** Whether a run-out is worth a lead's one warning. A session refills too soon for that. */
export function isWorthWarning(
  runOut: RunOut,
  { resetsAtMs, latest }: Cycle,
  windowMinutes: number,
  { runOutWarningHours, minimumPercentUsed }: UsageSettings,
): boolean {
  if (resetsAtMs === null || !isWeekly({ windowMinutes }) || latest.usedPercent < minimumPercentUsed) return false;
  return resetsAtMs - runOut.atMs >= runOutWarningHours * HOUR_MS;
}

export function runOutToWarnOf(
  cycle: Cycle,
  windowMinutes: number,
  settings: UsageSettings,
  rhythm: Rhythm | null = null,
): RunOut | null {
  const runOut = forecastRunOut(cycle, windowMinutes, rhythm);
  return runOut && isWorthWarning(runOut, cycle, windowMinutes, settings) ? runOut : null;
}
