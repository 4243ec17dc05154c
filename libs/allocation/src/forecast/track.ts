import { HOUR_MS } from '@leeway/protocol/durations';
import { isSameReset } from '../windows.js';
import { isIdle, pointOf, startCycle, withPoint, type Cycle, type Measure, type Point } from './cycle.js';

/** A window's present cycle, and the one before it, in case the reset between them was a stray reading. */
export interface Track {
  current: Cycle;
  previous: Cycle | null;
}

/** Whole percents flicker by one as a vendor's servers disagree. */
const DIP_POINTS = 2;
const BELIEVABLE_STEP_POINTS = 5;
const BELIEVABLE_POINTS_PER_HOUR = 10;

/** Takes a reading into its window's track. What it leaves unchanged keeps its identity. */
export function follow(track: Track | null, measure: Measure): Track {
  if (track === null) return { current: startCycle(measure), previous: null };
  const { current, previous } = track;
  if (isOldNews(current, measure)) return track;

  if (previous !== null && resumes(previous, current, measure)) {
    return { current: withPoint(previous, measure), previous: current };
  }
  if (hasAnotherReset(current, measure)) {
    if (!isIdle(current)) return { current: cycleAfter(current, measure), previous: current };
    // An idle window's reset slides on every read, and settles with its first use.
    return { current: { ...startCycle(measure), firstSeenAtMs: current.firstSeenAtMs }, previous };
  }
  return withinReset(track, measure);
}

function withinReset(track: Track, measure: Measure): Track {
  const { previous } = track;
  const current =
    track.current.resetsAtMs === null && measure.resetsAtMs !== null
      ? { ...track.current, resetsAtMs: measure.resetsAtMs }
      : track.current;
  const { latest, doubted } = current;
  const confirmed = doubted !== null && confirms(latest, doubted, measure) ? doubted : null;

  // One reading against one other is no contradiction: the newer is the better guess.
  if (confirmed === null && current.earlier.length > 0 && isSurprising(latest, measure)) {
    return { current: { ...current, doubted: pointOf(measure) }, previous };
  }
  if (isEmptied(latest, confirmed ?? measure)) {
    const fresh = cycleAfter(current, { ...measure, ...confirmed });
    return { current: confirmed === null ? fresh : withPoint(fresh, measure), previous: current };
  }
  return { current: withPoint(confirmed === null ? current : withPoint(current, confirmed), measure), previous };
}

/** Of two different readings with one time, the one that arrives later is taken as the newer. */
function isOldNews(cycle: Cycle, measure: Measure): boolean {
  const last = cycle.doubted ?? cycle.latest;
  if (measure.atMs !== last.atMs) return measure.atMs < last.atMs;
  return measure.usedPercent === last.usedPercent && !hasAnotherReset(cycle, measure);
}

function cycleAfter({ firstSeenAtMs }: Cycle, measure: Measure): Cycle {
  return { ...startCycle(measure), firstSeenAtMs: Math.max(measure.atMs, firstSeenAtMs + 1) };
}

function hasAnotherReset({ resetsAtMs }: Cycle, measure: Measure): boolean {
  if (resetsAtMs === null) return false;
  if (measure.resetsAtMs === null) return measure.atMs > resetsAtMs;
  return !isSameReset(resetsAtMs, measure.resetsAtMs);
}

/** The reading carries on from the cycle before, so what seemed a reset was not one. */
function resumes(previous: Cycle, current: Cycle, measure: Measure): boolean {
  if (previous.resetsAtMs === null || measure.resetsAtMs === null) return false;
  if (!isSameReset(previous.resetsAtMs, measure.resetsAtMs)) return false;
  const step = measure.usedPercent - previous.latest.usedPercent;
  if (hasAnotherReset(current, measure)) return step >= -DIP_POINTS;
  return current.earlier.length === 0 && Math.abs(step) <= DIP_POINTS;
}

function isSurprising(before: Point, after: Point): boolean {
  const step = after.usedPercent - before.usedPercent;
  const hours = (after.atMs - before.atMs) / HOUR_MS;
  return step < -DIP_POINTS || step > BELIEVABLE_STEP_POINTS + BELIEVABLE_POINTS_PER_HOUR * hours;
}

function confirms(believed: Point, doubted: Point, next: Point): boolean {
  return Math.abs(next.usedPercent - doubted.usedPercent) < Math.abs(next.usedPercent - believed.usedPercent);
}

/** A vendor can give a window back without moving its reset. */
function isEmptied(before: Point, after: Point): boolean {
  return before.usedPercent - after.usedPercent > DIP_POINTS && after.usedPercent <= before.usedPercent / 2;
}
