import type { Reading } from '@leeway/protocol';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';

export const POLL_EVERY_MS = 5 * MINUTE_MS;
/** Claude Code answers from its cache for this long, and polling any faster has led to hours of refusals. */
const SHORTEST_POLL_GAP_MS = MINUTE_MS;
const LONGEST_BACKOFF_MS = HOUR_MS;

/** Running tasks keep a reading fresh for free, but only a poll sees the model windows. */
const FULL_READ_EVERY_MS = 15 * MINUTE_MS;

/** Long enough for the vendor to show the new window. */
const AFTER_RESET_MS = 30 * SECOND_MS;

/** The turns that machines were given to read an account. */
export interface PollTurns {
  lastAtMs: number;
  /** How many were given since its last new reading. */
  unanswered: number;
}

/** Polling a vendor that has refused has led to hours of refusals, so each failure doubles the wait. */
export function pollDelayMs(failures: number): number {
  return Math.min(POLL_EVERY_MS * 2 ** failures, LONGEST_BACKOFF_MS);
}

/** When a machine whose last `failures` reads failed may next read the account. */
export function nextPollAtMs(reading: Reading | null, turns: PollTurns | null, failures: number): number {
  if (!turns) return 0;
  // A machine's own failures count in full, so that one that can read the account gets the turn first.
  const doublings = Math.max(turns.unanswered - 1, failures);
  const isAnswered = turns.unanswered === 0 && failures === 0;
  const backoffMs = isAnswered ? 0 : pollDelayMs(doublings);
  const wantedAtMs = Math.min(turns.lastAtMs + FULL_READ_EVERY_MS, reading ? outdatedAtMs(reading) : 0);
  return Math.max(turns.lastAtMs + backoffMs, wantedAtMs);
}

function outdatedAtMs({ observedAt, windows }: Reading): number {
  const observedAtMs = Date.parse(observedAt);
  const afterResets = windows
    .flatMap(({ resetsAt }) => (resetsAt === null ? [] : Date.parse(resetsAt)))
    .filter((resetsAtMs) => resetsAtMs > observedAtMs)
    .map((resetsAtMs) => resetsAtMs + AFTER_RESET_MS);
  return Math.min(observedAtMs + POLL_EVERY_MS, ...afterResets);
}

/** When a person who asks may have the account read. A vendor that has stopped answering is left alone as long as ever. */
export function earliestReadAtMs(reading: Reading | null, turns: PollTurns | null): number {
  if (turns && turns.unanswered > 0) return turns.lastAtMs + pollDelayMs(turns.unanswered - 1);
  return Math.max(turns?.lastAtMs ?? 0, reading ? Date.parse(reading.observedAt) : 0) + SHORTEST_POLL_GAP_MS;
}
