import type { EndedWindow } from '@leeway/protocol';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { UNUSED_PERCENT } from '../windows.js';

export interface Point {
  atMs: number;
  usedPercent: number;
  /** The part of it that is put down to spare work. */
  sparePercent?: number;
}

/** What everything but spare work has used. */
export function otherPercent({ usedPercent, sparePercent = 0 }: Point): number {
  return Math.max(0, usedPercent - sparePercent);
}

export function pointOf({ atMs, usedPercent, sparePercent }: Point): Point {
  return sparePercent ? { atMs, usedPercent, sparePercent } : { atMs, usedPercent };
}

/** What one reading says of one window. */
export interface Measure extends Point {
  resetsAtMs: number | null;
}

/** One window from a reset to the next. */
export interface Cycle {
  /** When it was first seen. A reset time wobbles, so this is what tells cycles apart. */
  firstSeenAtMs: number;
  resetsAtMs: number | null;
  /** The believed readings: a flat stretch is kept as its two ends. */
  earlier: Point[];
  latest: Point;
  /** A reading that contradicts those before it, held until the next one confirms it. */
  doubted: Point | null;
}

const MAX_POINTS = 400;
/** An unchanged reading this soon after a settled one teaches nothing, and is not worth a write. */
const REPEAT_MS = 14 * MINUTE_MS;
/** A window replaced this close to its reset has simply expired. */
const ON_TIME_MS = 15 * MINUTE_MS;

export function startCycle(measure: Measure): Cycle {
  const { atMs, resetsAtMs } = measure;
  return { firstSeenAtMs: atMs, resetsAtMs, earlier: [], latest: pointOf(measure), doubted: null };
}

export function pointsOf({ earlier, latest }: Cycle): Point[] {
  return [...earlier, latest];
}

/** Nothing has been used, so the vendor may still slide the reset forward. */
export function isIdle(cycle: Cycle): boolean {
  return cycle.doubted === null && pointsOf(cycle).every(({ usedPercent }) => usedPercent <= UNUSED_PERCENT);
}

export function withPoint(cycle: Cycle, point: Point): Cycle {
  const { atMs, usedPercent } = point;
  const { earlier, latest, doubted } = cycle;
  const extendsFlatStretch = usedPercent === latest.usedPercent && usedPercent === earlier.at(-1)?.usedPercent;
  if (extendsFlatStretch && doubted === null && atMs - latest.atMs < REPEAT_MS) return cycle;
  return {
    ...cycle,
    earlier: extendsFlatStretch ? earlier : thinned([...earlier, latest]),
    latest: pointOf(point),
    doubted: null,
  };
}

/** Halves the older half, since a forecast needs detail only of the last hours. */
function thinned(points: Point[]): Point[] {
  if (points.length < MAX_POINTS) return points;
  return points.filter((_, index) => index % 2 === 0 || index >= MAX_POINTS / 2);
}

export interface CycleEnd {
  endedAtMs: number;
  ending: EndedWindow['ending'];
  usedPercent: number;
}

/** How a cycle ended, given when it was first known to be over. */
export function endingOf({ resetsAtMs, latest, doubted }: Cycle, overAtMs: number): CycleEnd {
  const usedPercent = Math.max(latest.usedPercent, doubted?.usedPercent ?? 0);
  const endedAtMs = Math.min(overAtMs, resetsAtMs ?? overAtMs);
  if (usedPercent >= 100) return { endedAtMs, usedPercent, ending: 'ran-out' };
  const early = resetsAtMs !== null && overAtMs < resetsAtMs - ON_TIME_MS;
  return { endedAtMs, usedPercent, ending: early ? 'reset-early' : 'expired' };
}
