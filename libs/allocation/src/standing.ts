import { DAY_MS } from '@leeway/protocol/durations';
import { perHarness } from '@leeway/protocol/harnesses';
import { type AccountState, type AllocationSettings, knownWeight } from './account-state.js';
import { type Draw, drawOn, totalPercent } from './bookings.js';
import { type Obstacle, obstacleTo } from './obstacles.js';
import { byKeys, lowest } from './order.js';
import { averagePercentPerDay, type WindowNow, windowsAt } from './windows.js';

export interface BookedWindow extends WindowNow {
  draws: Draw[];
  bookedPercent: number;
}

export interface Spare {
  perDay: number;
  /** The window with the least to spare. */
  binding: BookedWindow;
}

/** One account at one moment. */
export interface Standing {
  account: AccountState;
  planWeight: number;
  isWeightKnown: boolean;
  windows: BookedWindow[];
  /** Both are null when usage is unknown. */
  spare: Spare | null;
  spareAfterBookings: Spare | null;
  /** Why it is not eligible. */
  obstacle: Obstacle | null;
  rank: number | null;
}

/** left ÷ days to reset − used per day, as shares of the window. */
function spareShare(window: WindowNow, usedPercent: number): number {
  const leftPerDay = Math.max(0, 100 - usedPercent) / (window.untilResetMs / DAY_MS);
  return (leftPerDay - (averagePercentPerDay(window, usedPercent) ?? 0)) / 100;
}

function spareOf(windows: BookedWindow[], planWeight: number, extra: (window: BookedWindow) => number): Spare | null {
  const allModel = windows.filter(({ model }) => model === null);
  if (allModel.some(({ usedPercent }) => usedPercent === null)) return null;
  const share = (window: BookedWindow): number => spareShare(window, (window.usedPercent ?? 0) + extra(window));
  const binding = lowest(allModel, share);
  return binding ? { perDay: planWeight * share(binding), binding } : null;
}

function standingOf(account: AccountState, settings: AllocationSettings, nowMs: number): Standing {
  const weight = knownWeight(account, settings);
  const planWeight = weight ?? 1;
  const windows = windowsAt(account.reading, nowMs).map((window) => {
    const draws = account.bookings.map((booking) => drawOn(window, booking, { account, planWeight, nowMs }));
    return Object.assign(window, { draws, bookedPercent: totalPercent(draws) });
  });
  return {
    account,
    planWeight,
    isWeightKnown: weight !== null,
    windows,
    spare: spareOf(windows, planWeight, () => 0),
    spareAfterBookings: spareOf(windows, planWeight, ({ bookedPercent }) => bookedPercent),
    obstacle: obstacleTo(account, windows, nowMs),
    rank: null,
  };
}

const rankOrder = byKeys(({ account, obstacle, spareAfterBookings }: Standing) => [
  account.harness,
  obstacle !== null,
  -(spareAfterBookings?.perDay ?? -Infinity),
  account.bookings.length,
  account.name,
  account.id,
]);

/** By harness, then by rank, with the accounts that are not eligible last. */
export function rankAccounts(
  accounts: readonly AccountState[],
  settings: AllocationSettings,
  nowMs: number,
): Standing[] {
  const standings = accounts.map((account) => standingOf(account, settings, nowMs)).sort(rankOrder);
  const ranked = perHarness(() => 0);
  for (const standing of standings) {
    if (!standing.obstacle) standing.rank = ++ranked[standing.account.harness];
  }
  return standings;
}
