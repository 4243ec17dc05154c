import { HOUR_MS } from '@leeway/protocol/durations';
import { learnRhythm } from './learn-rhythm.js';
import { follow, type Track } from './track.js';

export const WEEK_MINUTES = 10_080;
export const START_MS = Date.UTC(2027, 0, 4, 4);
export const at = (hour: number) => START_MS + Math.round(hour * HOUR_MS);

/** The hour of the week, the percent used, and the hour of the reset if it is not the week's end. */
export type Row = [hour: number, usedPercent: number, resetHour?: number | null];

/** The track after each reading. */
export function tracksOf(rows: Row[]): Track[] {
  let track: Track | null = null;
  return rows.map(([hour, usedPercent, resetHour = 168]) => {
    track = follow(track, { atMs: at(hour), usedPercent, resetsAtMs: resetHour === null ? null : at(resetHour) });
    return track;
  });
}

export const trackOf = (...rows: Row[]) => tracksOf(rows).at(-1)!;

export function inOffice(atMs: number) {
  const time = new Date(atMs);
  return time.getUTCDay() % 6 !== 0 && time.getUTCHours() >= 9 && time.getUTCHours() < 19;
}

type Pace = (atMs: number) => number;

/** A week that opens at `fromHour`, read hourly up to `toHour`. `percentAnHour` is asked at the start of each hour. */
export function cycleOf(percentAnHour: Pace, fromHour: number, toHour: number) {
  let used = 0;
  const rows = Array.from({ length: Math.min(toHour - fromHour + 1, 168) }, (_, index): Row => {
    const row: Row = [fromHour + index, Math.min(100, used), fromHour + 168];
    used += percentAnHour(at(fromHour + index));
    return row;
  });
  return trackOf(...rows).current;
}

/** From three weeks at this pace. */
export const rhythmOf = (percentAnHour: Pace) =>
  learnRhythm(
    [-504, -336, -168].map((hour) => cycleOf(percentAnHour, hour, hour + 168)),
    WEEK_MINUTES,
  );
