import { byWindowAverage, isWorthWarning, runOutToWarnOf } from '@leeway/allocation';
import { DEFAULT_SETTINGS } from '@leeway/protocol';
import type { Warns } from './replay.js';

const { usage } = DEFAULT_SETTINGS;

/** Believes every reading at once, as a rule that keeps no history must. */
export const windowAverage: Warns = (cycle, windowMinutes) => {
  const believed = { ...cycle, latest: cycle.doubted ?? cycle.latest };
  const runOut = byWindowAverage(believed, windowMinutes);
  return runOut !== null && isWorthWarning(runOut, believed, windowMinutes, usage);
};

/** What `forecast.rhythm: false` keeps. */
export function withoutRhythm(minimumPercentUsed = usage.minimumPercentUsed): Warns {
  return (cycle, windowMinutes) => runOutToWarnOf(cycle, windowMinutes, { ...usage, minimumPercentUsed }) !== null;
}

export const leeway: Warns = (cycle, windowMinutes, rhythm) =>
  runOutToWarnOf(cycle, windowMinutes, usage, rhythm) !== null;
