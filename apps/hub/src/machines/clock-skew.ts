import { SECOND_MS } from '@leeway/protocol';

/** Less than this is a message's time in transit, not a wrong clock. */
export const SKEW_TOLERANCE_MS = 5 * SECOND_MS;

/** A machine's instant on the hub's clock, and within what the database can store however wrong that machine is. */
export function hubTime(instant: string, skewMs: number, latestMs: number): Date {
  const correctedMs = Date.parse(instant) - (Math.abs(skewMs) < SKEW_TOLERANCE_MS ? 0 : skewMs);
  return new Date(Math.max(0, Math.min(correctedMs, latestMs)));
}
