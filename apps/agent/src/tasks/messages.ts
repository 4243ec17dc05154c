import { type AttemptState, attemptStateSchema, jsonBytes, LIMITS } from '@leeway/protocol';
import type { Ended } from '../journal/entry.js';

/** A message over a megabyte closes the socket, and one state can be nearly 400 KB. */
const PAGE_BYTES = LIMITS.bodyBytes / 2;
const LARGEST_STATE_BYTES = 0.9 * LIMITS.bodyBytes;

export function instant(ms: number): string {
  return new Date(ms).toISOString();
}

export function endedState(entry: Ended): AttemptState {
  const { attemptId, state, estimate, folder, peak, outcome, startedAtMs, endedAtMs } = entry;
  const startedAt = startedAtMs === null ? null : instant(startedAtMs);
  return { attemptId, state, estimate, folder, peak, outcome, startedAt, endedAt: instant(endedAtMs) };
}

/** A state that the hub cannot take would hold up every other for good, so it goes without its details. */
export function sendable(state: AttemptState): AttemptState {
  const fits = (each: AttemptState): boolean =>
    jsonBytes(each) <= LARGEST_STATE_BYTES && attemptStateSchema.safeParse(each).success;
  return [state, { ...state, estimate: undefined }].find(fits) ?? bare(state);
}

function bare(whole: AttemptState): AttemptState {
  const { attemptId } = whole;
  if (whole.state === 'queued') return { attemptId, state: 'queued', waiting: null, unstored: whole.unstored };
  if (whole.state === 'running') return { attemptId, state: 'running', startedAt: whole.startedAt };
  const outcome = { kind: whole.outcome.kind, reason: 'The details of how it ended could not be sent.' };
  return { attemptId, state: 'ended', startedAt: whole.startedAt, endedAt: whole.endedAt, outcome };
}

export function inPages<Item>(items: Item[]): Item[][] {
  const pages: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const size = jsonBytes(item);
    const page = pages.at(-1);
    if (page && page.length < LIMITS.pageSize && bytes + size <= PAGE_BYTES) {
      page.push(item);
      bytes += size;
    } else {
      pages.push([item]);
      bytes = size;
    }
  }
  return pages;
}
