import { HOUR_MS } from '@leeway/protocol/durations';
import { costOf, expectedLengthMs, percentPerHour } from '../cost.js';
import { type Course, courseOf, firstTime } from '../forecast/course.js';
import { ceilingPercent } from '../obstacles.js';
import { type BookedWindow, longestWindow, progressOf, sessionsOf, type Standing } from '../standing.js';

/** Spare work keeps some whole tasks short of a limit, so the larger they are the less of a session it can plan on. */
const SLACK_IN_TASKS = 2.5;
/** It plans on this share of the machines' places. The rest is other work's. */
const PLACES_SHARE = 0.5;
/** Other work is left at least this many times what it is expected to use. */
const RESERVE_MULTIPLE = 2;

/** An account with no session is planned on 60% of a usual one, so that its week is not left to the last minute. */
const NO_SESSION_PERCENT_PER_HOUR = (0.6 * 14) / 5;

/** The quota that an account is on course to lose. */
export interface Surplus {
  window: BookedWindow;
  resetsAtMs: number;
  /** What would expire if no more spare work ran, apart from what the owner keeps back. */
  percent: number;
  /** When the hours left are only just enough to use it. */
  startsAtMs: number;
}

/** Null if nothing would expire, or it is too early to tell. `places` is how many tasks its machines run at once. */
export function surplusOf(standing: Standing, places: number, nowMs: number): Surplus | null {
  const window = longestWindow(standing);
  const course = window && courseOf(progressOf(window, nowMs));
  if (!course || window.resetsAtMs === null) return null;
  const { resetsAtMs } = window;
  const leftPercent = ceilingPercent(standing.account, window) - (window.usedPercent ?? 0) - window.bookedPercent;
  const percent = leftPercent - course(nowMs, resetsAtMs);
  if (percent <= 0) return null;

  const floorAt = floorOf(standing, { window, course, resetsAtMs, places });
  const isDue = (atMs: number): boolean => leftPercent - course(nowMs, atMs) >= floorAt(atMs);
  return { window, resetsAtMs, percent, startsAtMs: isDue(nowMs) ? nowMs : firstTime(nowMs, resetsAtMs, isDue) };
}

/**
 * What spare work leaves of the window at each time: what other work may need, or what could still be used later,
 * whichever is more. It falls to nothing at the reset, and any other use puts spare work off by as much.
 */
function floorOf(
  standing: Standing,
  { window, course, resetsAtMs, places }: { window: BookedWindow; course: Course; resetsAtMs: number; places: number },
): (atMs: number) => number {
  const { account, planWeight } = standing;
  const cost = costOf(account.cost, { isSpare: true });
  const plan = { harness: account.harness, planWeight };
  const perSeatHour = (each: BookedWindow): number => percentPerHour(cost, each, plan);
  const sessions = sessionsOf(standing);
  const taskHours = expectedLengthMs(cost, null) / HOUR_MS;
  const sessionsPerHour = Math.min(
    ...sessions.map((each) => {
      const slack = (SLACK_IN_TASKS * taskHours * perSeatHour(each)) / 100;
      const seatHours = ceilingPercent(account, each) / (1 + slack) / perSeatHour(each);
      return (seatHours * perSeatHour(window)) / (each.lengthMs / HOUR_MS);
    }),
  );
  const accountPerHour = sessions.length > 0 ? sessionsPerHour : NO_SESSION_PERCENT_PER_HOUR;
  const placesPerHour = PLACES_SHARE * places * perSeatHour(window);

  return (atMs) => {
    const hours = (resetsAtMs - atMs) / HOUR_MS;
    const needed = course(atMs, resetsAtMs);
    return Math.max(RESERVE_MULTIPLE * needed, Math.min(accountPerHour * hours, needed + placesPerHour * hours));
  };
}
