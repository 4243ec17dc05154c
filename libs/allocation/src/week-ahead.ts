import type { AccountAhead } from '@leeway/protocol';
import { HOUR_MS } from '@leeway/protocol/durations';
import { type Course, courseOf } from './forecast/course.js';
import { startOf } from './spare-work/rule.js';
import { surplusOf } from './spare-work/surplus.js';
import { longestWindow, progressOf, type Standing } from './standing.js';
import { isoTime } from './words.js';

/** Fine enough to show a working day. */
const POINTS_IN_A_WINDOW = 56;

const tenths = (percent: number): number => Math.round(10 * percent) / 10;

/** `places` is how many tasks the account's machines run at once. */
export function accountAhead(standing: Standing, places: number, nowMs: number): AccountAhead {
  const { account, planWeight, windows } = standing;
  const window = longestWindow(standing);
  const session = windows.find(({ model, lengthMs }) => model === null && lengthMs < (window?.lengthMs ?? 0));
  const known = {
    accountId: account.id,
    name: account.name,
    harness: account.harness,
    planWeight,
    keepBackPercent: account.policy.keepBackPercent,
    usedPercent: window?.usedPercent ?? null,
    resetsAt: isoTime(window?.resetsAtMs ?? null),
    sessionResetsAt: isoTime(session?.resetsAtMs ?? null),
    runsOutAt: isoTime(window?.runsOutAtMs ?? null),
    spareUsedPercent: tenths(window?.sparePercent ?? 0),
  };
  const course = window?.state === 'measured' ? courseOf(progressOf(window, nowMs)) : null;
  if (!window || !course) return { ...known, basis: null, points: [], expiresPercent: null, spare: null };

  const stepMs = Math.max(HOUR_MS, window.lengthMs / POINTS_IN_A_WINDOW);
  const points = pointsAlong(course, window.usedPercent ?? 0, { nowMs, spanMs: window.untilResetMs, stepMs });
  return {
    ...known,
    basis: window.rhythm ? 'rhythm' : 'average',
    points,
    expiresPercent: tenths(100 - (points.at(-1)?.usedPercent ?? 100)),
    spare: spareAhead(standing, places, nowMs),
  };
}

/** Spare work starts no sooner than the account can be used. If that is unknown, or after the reset, none is planned. */
function spareAhead(standing: Standing, places: number, nowMs: number): AccountAhead['spare'] {
  const usableAtMs = standing.obstacle ? (standing.obstacle.lifts?.atMs ?? Infinity) : nowMs;
  const surplus = surplusOf(standing, places, nowMs);
  if (!surplus || usableAtMs >= surplus.resetsAtMs) return null;
  const startsAtMs = Math.max(surplus.startsAtMs, usableAtMs);
  return { startsAt: isoTime(startOf({ ...surplus, startsAtMs }, nowMs)), percent: tenths(surplus.percent) };
}

function pointsAlong(
  course: Course,
  usedPercent: number,
  { nowMs, spanMs, stepMs }: { nowMs: number; spanMs: number; stepMs: number },
): AccountAhead['points'] {
  return Array.from({ length: Math.ceil(spanMs / stepMs) + 1 }, (_, step) => {
    const atMs = nowMs + Math.min(spanMs, step * stepMs);
    return { at: isoTime(atMs), usedPercent: tenths(Math.min(100, usedPercent + course(nowMs, atMs))) };
  });
}
