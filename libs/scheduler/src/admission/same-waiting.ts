import type { Waiting } from '@leeway/protocol';
import { MINUTE_MS } from '@leeway/protocol/durations';

const GUESS_TOLERANCE = 0.2;

/** Whether a reason is worth writing again. A guess that moved by under a minute, or a fifth, is not. */
export function sameWaiting(written: Waiting | null, next: Waiting | null, nowMs: number): boolean {
  if (!written || !next) return written === next;
  return (
    written.reason === next.reason &&
    written.words === next.words &&
    written.retryAt === next.retryAt &&
    written.canStartNow === next.canStartNow &&
    written.on?.join() === next.on?.join() &&
    sameGuess(written.expectedAt, next.expectedAt, nowMs)
  );
}

function sameGuess(written: string | undefined, next: string | undefined, nowMs: number): boolean {
  if (!written || !next) return written === next;
  const toleranceMs = Math.max(MINUTE_MS, GUESS_TOLERANCE * (Date.parse(next) - nowMs));
  return Math.abs(Date.parse(next) - Date.parse(written)) < toleranceMs;
}
