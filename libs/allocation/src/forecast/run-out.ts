import type { Forecast, UsageSettings } from '@leeway/protocol';
import { DAY_MS, durationWords, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { averagePercentPerDay, elapsedMs, isWeekly } from '../windows.js';
import { percentWords } from '../words.js';
import { pointsOf, type Cycle, type Point } from './cycle.js';

export interface RunOut {
  atMs: number;
  basis: Forecast['basis'];
  evidence: string;
}

export type RunOutRule = (cycle: Cycle, windowMinutes: number) => RunOut | null;

const BURN_LOOKBACK_MS = 4 * HOUR_MS;
const BURN_MIN_POINTS = 8;
/** A burn counts once this many more like it would empty the window. */
const BURNS_FROM_EMPTY = 1.1;

/** The pace that the ranking uses: everything used, over all the time that the window has run. */
export const byWindowAverage: RunOutRule = (cycle, windowMinutes) => {
  const { latest } = cycle;
  const timing = timingOf(cycle, windowMinutes);
  const percentPerDay = averagePercentPerDay(timing, latest.usedPercent);
  if (!percentPerDay) return null;
  return {
    atMs: emptyAtMs(latest, percentPerDay / DAY_MS),
    basis: 'average',
    evidence: `${percentWords(latest.usedPercent)} used in the window's first ${durationWords(elapsedMs(timing))}`,
  };
};

/**
 * The pace of the last few hours. Work comes in bursts and most bursts end harmlessly, so one counts
 * only when it is large beside what is left, or so early that the average cannot see it yet.
 */
const byRecentBurn: RunOutRule = (cycle, windowMinutes) => {
  const { latest } = cycle;
  const recent = pointsOf(cycle).filter(({ atMs }) => atMs >= latest.atMs - BURN_LOOKBACK_MS);
  const start = recent.reduce((lowest, point) => (point.usedPercent <= lowest.usedPercent ? point : lowest));
  const burned = latest.usedPercent - start.usedPercent;
  const witnesses = recent.filter(({ atMs }) => atMs > start.atMs).length;
  if (burned < BURN_MIN_POINTS || witnesses < 2) return null;

  const nearlyEmpty = 100 - latest.usedPercent <= BURNS_FROM_EMPTY * burned;
  const averageIsBlind = averagePercentPerDay(timingOf(cycle, windowMinutes), latest.usedPercent) === null;
  if (!nearlyEmpty && !averageIsBlind) return null;
  const spanMs = latest.atMs - start.atMs;
  return {
    atMs: emptyAtMs(latest, burned / spanMs),
    basis: 'recent-burn',
    evidence: `${Math.round(burned)} points used in the last ${durationWords(spanMs)}, to ${percentWords(latest.usedPercent)}`,
  };
};

/** The soonest that any rule sees the window empty before its reset. */
export function forecastRunOut(
  cycle: Cycle,
  windowMinutes: number,
  rules: readonly RunOutRule[] = [byWindowAverage, byRecentBurn],
): RunOut | null {
  const { resetsAtMs, latest } = cycle;
  if (resetsAtMs === null || latest.usedPercent >= 100) return null;
  const runOuts = rules.flatMap((rule) => rule(cycle, windowMinutes) ?? []).filter(({ atMs }) => atMs < resetsAtMs);
  return runOuts.sort((one, other) => one.atMs - other.atMs)[0] ?? null;
}

/** The forecast, when it is worth a lead's one warning. A session refills too soon for that. */
export function runOutToWarnOf(
  cycle: Cycle,
  windowMinutes: number,
  { runOutWarningHours, minimumPercentUsed }: UsageSettings,
  rules?: readonly RunOutRule[],
): RunOut | null {
  const { resetsAtMs, latest } = cycle;
  if (resetsAtMs === null || !isWeekly({ windowMinutes }) || latest.usedPercent < minimumPercentUsed) return null;
  const runOut = forecastRunOut(cycle, windowMinutes, rules);
  return runOut !== null && resetsAtMs - runOut.atMs >= runOutWarningHours * HOUR_MS ? runOut : null;
}

function timingOf({ resetsAtMs, latest }: Cycle, windowMinutes: number): { lengthMs: number; untilResetMs: number } {
  const lengthMs = windowMinutes * MINUTE_MS;
  return { lengthMs, untilResetMs: resetsAtMs === null ? lengthMs : resetsAtMs - latest.atMs };
}

function emptyAtMs({ atMs, usedPercent }: Point, pointsPerMs: number): number {
  return Math.round(atMs + (100 - usedPercent) / pointsPerMs);
}
