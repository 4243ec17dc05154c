import { WEEK_MINUTES } from '@leeway/protocol';
import { HOUR_MS } from '@leeway/protocol/durations';
import { sum } from '../order.js';
import { type Cycle, otherPercent, pointsOf } from './cycle.js';
import { HOURS_IN_A_WEEK, type Rhythm } from './rhythm.js';

/** One week cannot show that it will repeat. */
const LEAST_WEEKS = 2;
const MOST_WEEKS = 8;
/** A week that was barely seen, or barely used, has no shape. */
const LEAST_HOURS_SEEN = 48;
const LEAST_PERCENT_USED = 10;
/** The weeks together must have seen this many of a week's hours. */
const LEAST_HOURS_COVERED = 110;
/** A rise between readings further apart than this could have come at any time. */
const LONGEST_GAP_MS = 12 * HOUR_MS;
const MOST_DRIFT = 0.52;
/** No hour is ever certain to be idle. */
const EVEN_SHARE = 0.03;
/** How far a working day is taken to be like the others, whatever a few weeks happened to show. */
const DAYS_ALIKE = 0.9;
/** An hour counts as worked with this share of what that hour of the day usually uses. */
const WORKED_SHARE = 0.5;
const FITTING_ROUNDS = 8;

/** By the hour of the week: the percent used, and how much of the hour readings cover. */
interface Week {
  used: number[];
  seen: number[];
}

const HOURS = Array.from({ length: HOURS_IN_A_WEEK }, (_, hour) => hour);
const DAYS = [0, 1, 2, 3, 4, 5, 6];
const at = (values: readonly number[], hour: number): number => values[hour % HOURS_IN_A_WEEK] ?? 0;

/** Null unless these finished cycles of one window show a steady rhythm. */
export function learnRhythm(cycles: readonly Cycle[], windowMinutes: number): Rhythm | null {
  if (windowMinutes !== WEEK_MINUTES) return null;
  const weeks = weeksOf(cycles).filter(
    ({ used, seen }) => sum(seen) >= LEAST_HOURS_SEEN && sum(used) >= LEAST_PERCENT_USED,
  );
  const covered = HOURS.filter((hour) => weeks.some(({ seen }) => at(seen, hour) > 0));
  if (weeks.length < LEAST_WEEKS || covered.length < LEAST_HOURS_COVERED) return null;

  const shape = shapeOf(weeks);
  // A week is nearer to a shape that it helped to make than a new week will be.
  const drift = sum(weeks.map((week) => driftOf(week, shape))) / (weeks.length - 1);
  if (drift > MOST_DRIFT) return null;

  let share = 0;
  const shares = smoothed(shape).map((hourShare) => (share += hourShare));
  const rounded = (value: number): number => Number(value.toFixed(4));
  return {
    shareByHour: [0, ...shares].map(rounded),
    usualPercent: rounded(sum(weeks.map((week) => levelOf(week, shape))) / weeks.length),
    drift: rounded(drift),
    weeks: weeks.length,
  };
}

/** Weeks by the calendar, counted back from the last reading: most real cycles are ended early. */
function weeksOf(cycles: readonly Cycle[]): Week[] {
  const weeks = Array.from({ length: MOST_WEEKS }, () => ({ used: HOURS.map(() => 0), seen: HOURS.map(() => 0) }));
  const lastHour = Math.floor(Math.max(...cycles.map(({ latest }) => latest.atMs)) / HOUR_MS);
  for (const { fromMs, toMs, rise } of cycles.flatMap(stretchesOf)) {
    for (let hour = Math.floor(fromMs / HOUR_MS); hour * HOUR_MS < toMs; hour++) {
      const week = weeks[Math.floor((lastHour - hour) / HOURS_IN_A_WEEK)];
      if (!week) continue;
      const overlapMs = Math.min(toMs, (hour + 1) * HOUR_MS) - Math.max(fromMs, hour * HOUR_MS);
      week.used[hour % HOURS_IN_A_WEEK] = at(week.used, hour) + (rise * overlapMs) / (toMs - fromMs);
      week.seen[hour % HOURS_IN_A_WEEK] = at(week.seen, hour) + overlapMs / HOUR_MS;
    }
  }
  return weeks;
}

/** From each reading to the next. What was wanted once the window was full is unknown. */
function stretchesOf(cycle: Cycle): { fromMs: number; toMs: number; rise: number }[] {
  const points = pointsOf(cycle);
  // An idle window keeps only its latest reading, and was as idle from when it was first seen.
  let from = { ...(points[0] ?? cycle.latest), atMs: cycle.firstSeenAtMs };
  let highest = otherPercent(from);
  return points.flatMap((to) => {
    const stretch = { fromMs: from.atMs, toMs: to.atMs, rise: Math.max(0, otherPercent(to) - highest) };
    const isTimed = stretch.rise === 0 || to.atMs - from.atMs <= LONGEST_GAP_MS;
    const isKnown = from.usedPercent < 100 && to.atMs > from.atMs && isTimed;
    [from, highest] = [to, highest + stretch.rise];
    return isKnown ? stretch : [];
  });
}

/** What the week would have used had all of it been seen. */
function levelOf({ used, seen }: Week, shape: number[]): number {
  return sum(used) / sum(HOURS.map((hour) => at(shape, hour) * at(seen, hour)));
}

/** Each hour's share of a week. Weeks differ in level and in which hours were seen, so the two are fitted in turn. */
function shapeOf(weeks: Week[]): number[] {
  let shape = HOURS.map(() => 1 / HOURS_IN_A_WEEK);
  for (let round = 0; round < FITTING_ROUNDS; round++) {
    const levels = weeks.map((week) => levelOf(week, shape));
    const used = HOURS.map((hour) => sum(weeks.map((week) => at(week.used, hour))));
    const seen = HOURS.map((hour) => sum(weeks.map((week, index) => at(levels, index) * at(week.seen, hour))));
    const onEveryDay = (values: number[], hour: number): number => sum(DAYS.map((day) => at(values, hour + 24 * day)));
    const rates = HOURS.map((hour) =>
      at(seen, hour) > 0 ? at(used, hour) / at(seen, hour) : onEveryDay(used, hour) / (onEveryDay(seen, hour) || 1),
    );
    shape = rates.map((rate) => rate / sum(rates));
  }
  return shape;
}

/** The most that any stretch of the week is over or under its share. */
function driftOf(week: Week, shape: number[]): number {
  const level = levelOf(week, shape);
  let gap = 0;
  const gaps = HOURS.map((hour) => (gap += at(week.used, hour) - level * at(shape, hour) * at(week.seen, hour)));
  return (Math.max(...gaps) - Math.min(...gaps)) / sum(week.used);
}

/** Draws each hour that is used towards the same hour on the other days that use it. */
function smoothed(shape: number[]): number[] {
  const drawn = HOURS.map((hour) => {
    const sameHour = DAYS.map((day) => at(shape, hour + 24 * day));
    const worked = sameHour.filter((share) => share > (WORKED_SHARE * sum(sameHour)) / DAYS.length);
    const own = at(shape, hour);
    return worked.includes(own) ? own + DAYS_ALIKE * (sum(worked) / worked.length - own) : own;
  });
  return drawn.map((share) => (1 - EVEN_SHARE) * share + EVEN_SHARE / HOURS_IN_A_WEEK);
}
