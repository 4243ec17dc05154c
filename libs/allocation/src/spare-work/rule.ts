import { HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { costOf, expectedLengthMs, isCostKnown } from '../cost.js';
import type { Fit } from '../fit.js';
import { lastToLift, type Obstacle, resetOf } from '../obstacles.js';
import { STALE_AFTER_MS } from '../reasons.js';
import { type BookedWindow, longestWindow, type Standing } from '../standing.js';
import { windowName } from '../windows.js';
import { type Surplus, surplusOf } from './surplus.js';

/**
 * In the units of `Fit.margin`. A session that spare work has touched is little use to other work, so once its cost is
 * measured it fills few and fills them well. Where running over costs money, it keeps further from the limit.
 */
const MARGINS = { usual: 1.5, measuredSession: 1, paidOverage: 3 };

/** The percent of a session that spare work leaves alone as it opens. That falls evenly to nothing at its reset. */
const SESSION_ROOM = { idle: 25, wanted: 100 };
/** Other use of a session that is more than a rounding. */
const IN_USE_PERCENT = 3;

/** A forecast is no finer than these, and a waiting task's words should not change with every reading. */
const STEP_MS = 15 * MINUTE_MS;
const FAR_AHEAD_MS = 6 * HOUR_MS;
const STEP_PERCENT = 5;

export interface SpareWant {
  /** How many tasks can run at once on the machines that could take it with this account. */
  placesFor: (accountId: string) => number;
  /** Other work is waiting for these. */
  awaitedAccountIds?: ReadonlySet<string>;
}

interface Asked {
  want: SpareWant;
  standing: Standing;
  /** Other work on its harness may soon overflow onto it. */
  isHarnessBusy: boolean;
  /** How the work would fit each window that bounds it. */
  fits: () => Fit[];
  minutes: number | null;
  nowMs: number;
}

const wait = (words: string, lifts?: Obstacle['lifts']): Obstacle => ({ kind: 'spare', words, lifts });

/** Why spare work may not start on this account now, or null if it may. */
export function spareObstacle(asked: Asked): Obstacle | null {
  const { standing, nowMs } = asked;
  const { reading } = standing.account;
  const window = longestWindow(standing);
  if (!reading || !standing.spare) return wait('has no known usage');
  if (!window) return wait('has no quota that expires');
  if (nowMs - Date.parse(reading.observedAt) > STALE_AFTER_MS || window.state === 'assumed') {
    return wait('needs a fresh reading');
  }
  const notDue = window.state === 'not-started' ? alreadyStarted(asked) : notYetExpiring(asked, window);
  if (notDue) return notDue;
  if (asked.want.awaitedAccountIds?.has(standing.account.id)) return wait('is wanted by other work first');
  return lastToLift(asked.fits().flatMap((fit) => lackOfRoom(asked, fit, window) ?? []));
}

/** A week that opens at first use is lost day by day while it stands idle, so one task may open it. */
function alreadyStarted({ standing: { account } }: Asked): Obstacle | null {
  return account.bookings.length + account.cost.unread.length > 0 ? wait('needs a fresh reading') : null;
}

function notYetExpiring({ standing, want, minutes, nowMs }: Asked, window: BookedWindow): Obstacle | null {
  const name = windowName(window);
  const surplus = surplusOf(standing, want.placesFor(standing.account.id), nowMs);
  if (!surplus) {
    const isTooEarly = window.percentPerDay === null && window.rhythm === null;
    return wait(isTooEarly ? `has only just begun its ${name}` : `is on course to use all of its ${name}`);
  }
  if (surplus.startsAtMs > nowMs) {
    return wait(`has time yet to use its ${name}`, { atMs: startOf(surplus, nowMs), event: lossWords(surplus) });
  }
  const endsInTime = expectedLengthMs(costOf(standing.account.cost, { isSpare: true }), minutes) <= window.untilResetMs;
  return endsInTime ? null : wait(`resets its ${name} before the work would end`);
}

/** "would lose 40% of its week". */
function lossWords({ percent, window }: Surplus): string {
  const step = percent < STEP_PERCENT ? 1 : STEP_PERCENT;
  return `would lose ${Math.max(1, step * Math.round(percent / step))}% of its ${windowName(window)}`;
}

function roughly(atMs: number, nowMs: number): number {
  const stepMs = atMs - nowMs > FAR_AHEAD_MS ? HOUR_MS : STEP_MS;
  return Math.ceil(atMs / stepMs) * stepMs;
}

/** The time that people are told. */
export function startOf({ startsAtMs, resetsAtMs }: Surplus, nowMs: number): number {
  return startsAtMs > nowMs ? Math.min(roughly(startsAtMs, nowMs), resetsAtMs) : nowMs;
}

function lackOfRoom({ standing, isHarnessBusy, nowMs }: Asked, fit: Fit, longest: BookedWindow): Obstacle | null {
  const { window, roomPercent, errorPercent } = fit;
  const isPaid = standing.account.reading?.paidOverage === true;
  const isSession = window.lengthMs < longest.lengthMs;
  const isMeasured = isSession && isCostKnown(costOf(standing.account.cost, { isSpare: true }), window);
  const margin = isPaid ? MARGINS.paidOverage : isMeasured ? MARGINS.measuredSession : MARGINS.usual;
  const isUsed = isSession && isInUse(standing, window);
  const isWanted = isUsed || (isSession && isHarnessBusy);
  // Work that takes most of a session can only ever start on an empty one.
  if (isSession && fit.isUntouched && !isWanted && !isPaid && roomPercent >= 0) return null;

  const freePercent = roomPercent - margin * errorPercent;
  const leftPerMs = isSession ? SESSION_ROOM[isWanted ? 'wanted' : 'idle'] / window.lengthMs : 0;
  if (freePercent >= leftPerMs * window.untilResetMs) return null;
  const name = windowName(window);
  const room = isUsed ? `a ${name} that is in use` : `its ${name} while other accounts are busy`;
  const words = isWanted ? `leaves room in ${room}` : `has too little room in its ${name}`;
  if (!isSession) return wait(words);
  if (freePercent <= 0 || window.resetsAtMs === null) {
    const reset = resetOf(window);
    return wait(words, reset && { ...reset, event: `has a new ${name}` });
  }
  const atMs = Math.min(roughly(window.resetsAtMs - freePercent / leftPerMs, nowMs), window.resetsAtMs);
  return wait(words, { atMs, event: `can spare more of its ${name}` });
}

/** A lead's own session or other work is seated on it, or its readings show use that was not spare work's. */
function isInUse({ account }: Standing, session: BookedWindow): boolean {
  const spareSeats = account.bookings.filter(({ isSpare }) => isSpare).length;
  return account.seats > spareSeats || (session.usedPercent ?? 0) - session.sparePercent > IN_USE_PERCENT;
}
