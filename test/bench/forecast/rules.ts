import { byWindowAverage, runOutToWarnOf } from '@leeway/allocation';
import { DEFAULT_SETTINGS } from '@leeway/protocol';
import type { Warns } from './replay.js';

const { usage } = DEFAULT_SETTINGS;

/** Believes every reading at once, as a rule that keeps no history must. */
export const windowAverage: Warns = (cycle, windowMinutes) =>
  runOutToWarnOf({ ...cycle, latest: cycle.doubted ?? cycle.latest }, windowMinutes, usage, [byWindowAverage]) !== null;

export function leeway(minimumPercentUsed = usage.minimumPercentUsed): Warns {
  return (cycle, windowMinutes) => runOutToWarnOf(cycle, windowMinutes, { ...usage, minimumPercentUsed }) !== null;
}
