import type { AccountAhead } from '@leeway/protocol';
import { DAY_MS } from '@leeway/protocol/durations';

export const WEEK_MS = 7 * DAY_MS;

/** Across, the percent of the week ahead. Up, the percent of the quota that is left. */
export type Corner = [across: number, left: number];

export interface WeekShapes {
  /** The quota that is expected to be left, from now to the reset. */
  left: Corner[];
  /** The part of that which spare work may use. */
  spare: Corner[];
}

export const across = (at: string | number, fromMs: number): number =>
  (100 * (new Date(at).getTime() - fromMs)) / WEEK_MS;

export function weekShapes({ usedPercent, points, resetsAt, spare }: AccountAhead, fromMs: number): WeekShapes {
  if (usedPercent === null) return { left: [], spare: [] };
  // With no pace to project, only what is left now is known.
  const level = [fromMs, resetsAt ?? fromMs + WEEK_MS].map((at) => ({ at, usedPercent }));
  const course = (points.length > 0 ? points : level).map((point): Corner => [
    across(point.at, fromMs),
    Math.max(0, 100 - point.usedPercent),
  ]);
  const [end = 0] = course.at(-1) ?? [];
  return {
    left: [[0, 0], ...course, [end, 0]],
    spare: spare ? wedge(course, Math.max(0, across(spare.startsAt, fromMs)), spare.percent) : [],
  };
}

/** Under the course from `start` on, widening evenly to `percent` at its end. */
function wedge(course: Corner[], start: number, percent: number): Corner[] {
  const [before, later] = [course.findLast(([at]) => at <= start), course.filter(([at]) => at > start)];
  const [next, last] = [later[0], later.at(-1)];
  if (!before || !next || !last) return [];
  const share = (start - before[0]) / (next[0] - before[0]);
  const first: Corner = [start, before[1] + share * (next[1] - before[1])];
  const under = later.map(([at, left]): Corner => [
    at,
    Math.max(0, left - (percent * (at - start)) / (last[0] - start)),
  ]);
  return [first, ...later, ...under.toReversed()];
}

/** The next seven midnights, in this browser's time zone. */
export function midnightsAfter(fromMs: number): number[] {
  return Array.from({ length: 7 }, (_, day) => new Date(fromMs).setHours(24 * (day + 1), 0, 0, 0));
}
