import type { Cycle } from './cycle.js';
import type { Rhythm } from './rhythm.js';
import { forecastRunOut } from './run-out.js';

/** What a window's history says that its latest reading cannot. It is stored with the account. */
export interface Trend {
  rhythm: Rhythm | null;
  /** A run-out that only the last hours' readings show, in the cycle that has this reset. */
  surge: { runsOutAtMs: number; resetsAtMs: number } | null;
}

/** By kind of window. */
export type Trends = Partial<Record<string, Trend>>;

/** Undefined when the history adds nothing. */
export function trendOf(cycle: Cycle, windowMinutes: number, rhythm: Rhythm | null): Trend | undefined {
  const { resetsAtMs } = cycle;
  const runOut = forecastRunOut(cycle, windowMinutes, rhythm);
  const isSurge = runOut !== null && resetsAtMs !== null && runOut.basis !== (rhythm ? 'rhythm' : 'average');
  if (isSurge) return { rhythm, surge: { runsOutAtMs: runOut.atMs, resetsAtMs } };
  return rhythm ? { rhythm, surge: null } : undefined;
}
