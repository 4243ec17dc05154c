import { SPEND_CAP } from '@leeway/protocol';
import { DAY_MS } from '@leeway/protocol/durations';
import { perHarness } from '@leeway/protocol/harnesses';
import { type AccountState, type AllocationSettings, knownWeight } from './account-state.js';
import { type Draw, drawOn, totalPercent } from './bookings.js';
import { emptiesAtMs, type Progress } from './forecast/course.js';
import type { Rhythm } from './forecast/rhythm.js';
import type { Trend } from './forecast/trend.js';
import { type Obstacle, obstacleTo } from './obstacles.js';
import { byKeys, lowest } from './order.js';
import { shareCosts, withSharedCost } from './shared-costs.js';
import { averagePercentPerDay, isSameReset, type WindowNow, windowsAt } from './windows.js';

export interface BookedWindow extends WindowNow {
  draws: Draw[];
  bookedPercent: number;
  /** The part of what is used that was spare work's. It takes only what is left over, so it sets no pace. */
  sparePercent: number;
  rhythm: Rhythm | null;
}

export function progressOf(window: BookedWindow, nowMs: number): Progress {
  const { usedPercent, sparePercent, lengthMs, untilResetMs, rhythm } = window;
  return { atMs: nowMs, usedPercent: usedPercent ?? 0, sparePercent, lengthMs, untilResetMs, rhythm };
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

/** The quota that a plan pays for. Shorter windows only limit how fast it is used, and a spend cap is money unspent. */
export function longestWindow({ windows }: Standing): BookedWindow | undefined {
  const allowances = windows.filter(({ id, model }) => model === null && id !== SPEND_CAP);
  return lowest(allowances, ({ lengthMs }) => -lengthMs);
}

/** The shorter windows that bound every model. */
export function sessionsOf(standing: Standing): BookedWindow[] {
  const longestMs = longestWindow(standing)?.lengthMs ?? 0;
  return standing.windows.filter(({ model, lengthMs }) => model === null && lengthMs < longestMs);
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

/** The run-out that a warning would tell of, where that is not simply the window's average. */
function forecastOf(window: BookedWindow, trend: Trend | undefined, nowMs: number): number | null {
  const surge = trend?.surge;
  const isSurging = surge && isSameReset(surge.resetsAtMs, window.resetsAtMs ?? Infinity);
  return emptiesAtMs(progressOf(window, nowMs)) ?? (isSurging ? Math.max(nowMs, surge.runsOutAtMs) : null);
}

/** Only a known weight says how one plan's costs compare with another's. */
function withSharedCosts(accounts: readonly AccountState[], settings: AllocationSettings): AccountState[] {
  const weighed = accounts.flatMap((account) => {
    const weight = account.cost.windows.length > 0 ? knownWeight(account, settings) : null;
    return weight === null ? [] : { harness: account.harness, cost: account.cost, weight };
  });
  const shared = perHarness((name) => shareCosts(weighed.filter(({ harness }) => harness === name)));
  return accounts.map((account) => {
    const weight = knownWeight(account, settings);
    const cost = weight === null ? account.cost : withSharedCost(account.cost, shared[account.harness], weight);
    return cost === account.cost ? account : { ...account, cost };
  });
}

function standingOf(account: AccountState, settings: AllocationSettings, nowMs: number): Standing {
  const weight = knownWeight(account, settings);
  const planWeight = weight ?? 1;
  const windows = windowsAt(account.reading, nowMs).map((window) => {
    const draws = account.bookings.map((booking) => drawOn(window, booking, { account, planWeight, nowMs }));
    const trend = account.trends[window.kind];
    const sparePercent = Math.min(account.cost.spareUsed?.[window.kind] ?? 0, window.usedPercent ?? 0);
    const rhythm = trend?.rhythm ?? null;
    const { id, kind, model, lengthMs, state, usedPercent, resetsAtMs, untilResetMs, percentPerDay, runsOutAtMs } =
      window;
    // Spelt out, since copying an object's fields in bulk takes longer than all the rest of a ranking.
    const booked = {
      id,
      kind,
      model,
      lengthMs,
      state,
      usedPercent,
      resetsAtMs,
      untilResetMs,
      percentPerDay,
      runsOutAtMs,
      draws,
      bookedPercent: totalPercent(draws),
      sparePercent,
      rhythm,
    };
    if (state === 'measured' && (trend || sparePercent > 0)) booked.runsOutAtMs = forecastOf(booked, trend, nowMs);
    return booked;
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
  const standings = withSharedCosts(accounts, settings)
    .map((account) => standingOf(account, settings, nowMs))
    .sort(rankOrder);
  const ranked = perHarness(() => 0);
  for (const standing of standings) {
    if (!standing.obstacle) standing.rank = ++ranked[standing.account.harness];
  }
  return standings;
}
