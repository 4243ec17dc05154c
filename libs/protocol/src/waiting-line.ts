import { durationWords, MINUTE_MS } from './durations.js';
import type { Waiting } from './scheduling.js';

/** A waiting task's reason, with a live countdown or guess where it has one. */
export function waitingLine(waiting: Waiting, nowMs: number): string {
  const timing = timingWords(waiting, nowMs);
  return timing ? `${waiting.words} · ${timing}` : waiting.words;
}

function timingWords({ reason, retryAt, expectedAt }: Waiting, nowMs: number): string | null {
  if (retryAt) {
    const leftMs = Date.parse(retryAt) - nowMs;
    return leftMs > 0 ? `trying again in ${durationWords(Math.ceil(leftMs / 1000) * 1000)}` : 'trying again now';
  }
  const leftMs = expectedAt ? Date.parse(expectedAt) - nowMs : 0;
  if (reason === 'time') return leftMs > 0 ? `in ${durationWords(leftMs)}` : null;
  // A guess that has passed says nothing, and one to the second would claim too much.
  return leftMs > 0 ? `likely in about ${durationWords(Math.max(leftMs, MINUTE_MS))}` : null;
}
