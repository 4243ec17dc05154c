import type { HarnessAhead } from '@leeway/protocol';
import { HOUR_MS } from '@leeway/protocol/durations';
import { HARNESS_NAMES, HARNESSES, type HarnessName } from '@leeway/protocol/harnesses';
import { type Course, courseOf } from './forecast/course.js';
import { ceilingPercent } from './obstacles.js';
import { sum } from './order.js';
import { longestWindow, progressOf, type Standing } from './standing.js';
import { clockWords, countWords, isoTime } from './words.js';

/** One account's part in its harness's quota. Amounts are percents times the plan's weight. */
interface Share {
  weight: number;
  whole: number;
  left: number;
  lengthMs: number;
  resetsAtMs: number;
  course: Course | null;
  /** A fenced account cannot take the work of others. */
  isOpen: boolean;
  isAtRisk: boolean;
}

function shareOf(standing: Standing, nowMs: number): Share | null {
  const { account, planWeight: weight } = standing;
  const window = longestWindow(standing);
  if (window?.usedPercent == null) return null;
  const ceiling = ceilingPercent(account, window);
  const course = window.state === 'measured' ? courseOf(progressOf(window, nowMs)) : null;
  const isBoundBelow =
    ceiling < 100 && window.usedPercent + (course?.(nowMs, nowMs + window.untilResetMs) ?? 0) > ceiling;
  return {
    weight,
    whole: weight * ceiling,
    left: weight * Math.max(0, ceiling - window.usedPercent),
    lengthMs: window.lengthMs,
    resetsAtMs: nowMs + window.untilResetMs,
    course,
    isOpen: account.policy.folders.length === 0,
    isAtRisk: window.runsOutAtMs !== null || window.usedPercent >= ceiling || isBoundBelow,
  };
}

/** Plays each hour until the last reset. All the open accounts' work goes to the one whose quota expires first. */
function emptyAtMs(shares: Share[], nowMs: number): number | null {
  const open = shares.filter(({ isOpen }) => isOpen).map((share) => ({ ...share }));
  const pool = open.length > 0 ? open : shares.map((share) => ({ ...share }));
  const lastResetMs = Math.max(...pool.map(({ resetsAtMs }) => resetsAtMs));
  for (let atMs = nowMs; atMs < lastResetMs; atMs += HOUR_MS) {
    for (const share of pool.filter(({ resetsAtMs }) => resetsAtMs <= atMs)) {
      share.left = share.whole;
      share.resetsAtMs += share.lengthMs;
    }
    const toMs = Math.min(atMs + HOUR_MS, lastResetMs);
    let wanted = sum(pool.map(({ weight, course }) => weight * (course?.(atMs, toMs) ?? 0)));
    for (const share of pool.sort((one, other) => one.resetsAtMs - other.resetsAtMs)) {
      const taken = Math.min(share.left, wanted);
      share.left -= taken;
      wanted -= taken;
    }
    if (wanted > 0) return atMs;
  }
  return null;
}

function harnessAhead(harness: HarnessName, standings: Standing[], nowMs: number): HarnessAhead {
  const accounts = `${HARNESSES[harness].title} accounts`;
  const available = standings.filter(({ obstacle }) => (obstacle?.kind ?? 'quota') === 'quota');
  const shares = available.flatMap((standing) => shareOf(standing, nowMs) ?? []);
  const unknown = (words: string): HarnessAhead => ({ harness, lasts: null, runsOutAt: null, words });
  if (available.length === 0) return unknown(`No ${accounts} can take work`);
  const isAtRisk = shares.some((share) => share.isAtRisk);
  if (!isAtRisk && !shares.some(({ course }) => course))
    return unknown(`Too early to tell whether ${accounts} will last`);

  const unread = available.length - shares.length;
  const caveat = unread > 0 ? `, leaving out ${countWords(unread, 'account')} of unknown usage` : '';
  const atMs = shares.every(({ left }) => left === 0) ? nowMs : isAtRisk ? emptyAtMs(shares, nowMs) : null;
  if (atMs === null) {
    const steered = isAtRisk ? ', with work steered off any that runs out' : '';
    return { harness, lasts: true, runsOutAt: null, words: `${accounts} should last as a whole${steered}${caveat}` };
  }
  const when =
    atMs > nowMs
      ? `are on pace to run out as a whole ${clockWords(atMs, nowMs)}${shares.length > 1 ? ', even if all their quota is used' : ''}`
      : 'have next to nothing left';
  return { harness, lasts: false, runsOutAt: isoTime(atMs), words: `${accounts} ${when}${caveat}` };
}

/** For each harness that has an account. */
export function harnessesAhead(standings: readonly Standing[], nowMs: number): HarnessAhead[] {
  return HARNESS_NAMES.flatMap((harness) => {
    const own = standings.filter(({ account }) => account.harness === harness);
    return own.length > 0 ? harnessAhead(harness, own, nowMs) : [];
  });
}
