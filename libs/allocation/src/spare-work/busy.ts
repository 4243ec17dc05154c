import type { HarnessName } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { totalPercent } from '../bookings.js';
import { sum } from '../order.js';
import { sessionsOf, type Standing } from '../standing.js';

/** The share of all of a harness's sessions, by the size of their plans, that other work has used or booked. */
const BUSY_PERCENT = 15;

/** Other work on these may soon overflow onto an account that is idle now. */
export function busyHarnesses(standings: readonly Standing[]): Set<HarnessName> {
  const isBusy = (harness: HarnessName): boolean => {
    const own = standings.filter(({ account }) => account.harness === harness && !account.hold);
    return sum(own.map((standing) => standing.planWeight * (otherWorkPercent(standing) - BUSY_PERCENT))) > 0;
  };
  return new Set(HARNESS_NAMES.filter(isBusy));
}

function otherWorkPercent(standing: Standing): number {
  const { bookings } = standing.account;
  const percents = sessionsOf(standing).map(({ usedPercent, sparePercent, draws }) => {
    const booked = totalPercent(draws.filter((_, seat) => !bookings[seat]?.isSpare));
    return (usedPercent ?? 0) - sparePercent + booked;
  });
  return Math.max(0, ...percents);
}
