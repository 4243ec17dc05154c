import type { Reading } from '@leeway/protocol';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';

export const POLL_EVERY_MS = 5 * MINUTE_MS;
const LONGEST_BACKOFF_MS = HOUR_MS;

/** Long enough for the vendor to show the new window. */
const AFTER_RESET_MS = 30 * SECOND_MS;

/** The turns given since an account's last new reading. */
export interface PollTurns {
  lastAtMs: number;
  unanswered: number;
}

/** When a machine whose last `failures` reads failed may next read the account. */
export function nextPollAtMs(reading: Reading | null, turns: PollTurns | null, failures: number): number {
  // A machine's own failures count in full, so that one that can read the account gets the turn first.
  const doublings = Math.max((turns?.unanswered ?? 0) - 1, failures);
  const afterBackoff = turns ? turns.lastAtMs + Math.min(POLL_EVERY_MS * 2 ** doublings, LONGEST_BACKOFF_MS) : 0;
  if (!reading) return afterBackoff;

  const observedAtMs = Date.parse(reading.observedAt);
  const afterResets = reading.windows
    .flatMap(({ resetsAt }) => (resetsAt === null ? [] : Date.parse(resetsAt)))
    .filter((resetsAtMs) => resetsAtMs > observedAtMs)
    .map((resetsAtMs) => resetsAtMs + AFTER_RESET_MS);
  return Math.max(afterBackoff, Math.min(observedAtMs + POLL_EVERY_MS, ...afterResets));
}
