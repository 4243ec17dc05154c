import { HOUR_MS } from '@leeway/protocol/durations';

export const HOURS_IN_A_WEEK = 168;

/** When in the week an account is used. Spare work is left out of it. */
export interface Rhythm {
  /** The share of a week's use that has come by each hour of the week, from 0 to 1. Hour 0 is the Unix epoch's. */
  shareByHour: number[];
  /** What a whole week has wanted, on average. */
  usualPercent: number;
  /** How far its weeks stray from it, as a share of a week's use. */
  drift: number;
  weeks: number;
}

/** Counts on from week to week, so that a difference is the use between two times. */
function weeksOfUseBy({ shareByHour }: Pick<Rhythm, 'shareByHour'>, atMs: number): number {
  const hours = atMs / HOUR_MS;
  const hour = Math.floor(hours) % HOURS_IN_A_WEEK;
  const [from, to] = [shareByHour[hour] ?? 0, shareByHour[hour + 1] ?? 1];
  return Math.floor(hours / HOURS_IN_A_WEEK) + from + (to - from) * (hours % 1);
}

/** The share of a week's use that usually falls between two times. */
export function shareBetween(rhythm: Pick<Rhythm, 'shareByHour'>, fromMs: number, toMs: number): number {
  return weeksOfUseBy(rhythm, toMs) - weeksOfUseBy(rhythm, fromMs);
}
