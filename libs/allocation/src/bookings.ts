import { HOUR_MS } from '@leeway/protocol/durations';
import type { AccountState } from './account-state.js';
import { costOf, expectedLengthMs, intensity, percentPerHour } from './cost.js';
import { boundsModel } from './models.js';
import { elapsedMs, type WindowNow } from './windows.js';

/** Work that has run long tends to run on, so a live seat always has this share of its expected length to go. */
const LEAST_SHARE_TO_GO = 0.75;

/** A seat's claim on its account. What it comes to follows from the account's learned cost and latest reading. */
export interface Booking {
  model: string | null;
  /** How long the work was said to take. */
  minutes: number | null;
  isSpare?: boolean;
  /** Null while the work waits to start. */
  startedAtMs: number | null;
}

/** One booking's part of one window, in percent. */
export interface Draw {
  /** Used since the reading was measured. */
  unread: number;
  /** Still to be used before the work ends or the window resets. */
  ahead: number;
  /** To be used after that reset. */
  beyond: number;
}

export function drawOn(
  window: WindowNow,
  booking: Booking,
  { account, planWeight, nowMs }: { account: AccountState; planWeight: number; nowMs: number },
): Draw {
  if (!boundsModel(window.model, booking.model)) return { unread: 0, ahead: 0, beyond: 0 };
  const { reading, harness } = account;
  const cost = costOf(account.cost, booking);
  const perMs = (percentPerHour(cost, window, { harness, planWeight }) * intensity(cost, booking.model)) / HOUR_MS;
  const ranMs = Math.max(0, nowMs - (booking.startedAtMs ?? nowMs));
  const lengthMs = expectedLengthMs(cost, booking.minutes);
  const toGoMs = Math.max(lengthMs - ranMs, LEAST_SHARE_TO_GO * lengthMs);
  const readingAgeMs = reading ? Math.max(0, nowMs - Date.parse(reading.observedAt)) : 0;
  const windowAgeMs = window.state === 'measured' ? elapsedMs(window) : window.lengthMs;
  return {
    unread: perMs * Math.min(ranMs, readingAgeMs, windowAgeMs),
    ahead: perMs * Math.min(toGoMs, window.untilResetMs),
    beyond: perMs * Math.max(0, toGoMs - window.untilResetMs),
  };
}

export function totalPercent(draws: readonly Draw[]): number {
  return draws.reduce((sum, { unread, ahead }) => sum + unread + ahead, 0);
}
