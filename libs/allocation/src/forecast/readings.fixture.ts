import { HOUR_MS } from '@leeway/protocol/durations';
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
