import type { HubRequest, HubResponse } from '@leeway/client';
import { HOUR_MS, SECOND_MS } from '@leeway/protocol/durations';
import { createStore } from '../store.js';
import { showToast } from '../ui/toasts.js';
import { request } from './request.js';

/** Longer than the hub gives a webhook, which is the slowest thing that a write waits for. */
const DEADLINE_MS = 12 * SECOND_MS;
const RESEND_EVERY_MS = 2 * SECOND_MS;
/** After this, a change would come as a surprise. The hub remembers its key for far longer. */
const RESEND_FOR_MS = HOUR_MS;

/** How many writes have gone unanswered, and are being sent again. */
export const writesInDoubt = createStore(0);

/** Both by what the write asks, so that asking twice is one write. A key stays until the hub has answered it. */
const underWay = new Map<string, Promise<HubResponse>>();
const keys = new Map<string, string>();
let resending = new AbortController();

/** Sends a change until the hub answers. Every try has a deadline and the same key, so the change is made once. */
export function write(asked: HubRequest, token: string | null): Promise<HubResponse> {
  const identity = JSON.stringify([token, asked.method, asked.path, asked.body]);
  const idempotencyKey = keys.get(identity) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  keys.set(identity, idempotencyKey);

  async function tryOnce(signal?: AbortSignal): Promise<HubResponse | null> {
    const sending = { token, idempotencyKey, deadlineMs: DEADLINE_MS };
    const answer = await request({ ...asked, signal }, sending).catch(() => null);
    // A hub that lost its database does not know whether the commit went through.
    if (!answer || answer.status === 503) return null;
    keys.delete(identity);
    return answer;
  }

  const sent =
    underWay.get(identity) ??
    tryOnce()
      .then((answer) => answer ?? resend(asked, tryOnce))
      .finally(() => underWay.delete(identity));
  underWay.set(identity, sent);
  return sent;
}

export function stopResending(): void {
  resending.abort();
  resending = new AbortController();
}

async function resend(
  { method }: HubRequest,
  tryOnce: (signal: AbortSignal) => Promise<HubResponse | null>,
): Promise<HubResponse> {
  const stopped = resending.signal;
  const untilMs = Date.now() + RESEND_FOR_MS;
  writesInDoubt.set(writesInDoubt.get() + 1);
  try {
    for (await pause(stopped); !stopped.aborted && Date.now() < untilMs; await pause(stopped)) {
      const answer = await tryOnce(stopped);
      if (!answer) continue;
      // What an earlier try removed is not there to remove again.
      const outcome = method === 'DELETE' && answer.status === 404 ? { status: 204, text: '' } : answer;
      if (outcome.status < 400) showToast('good', 'The hub has answered: your change was made, once.');
      return outcome;
    }
    throw new Error('The hub never answered, so it is not known whether this was done. Doing it again here is safe.');
  } finally {
    writesInDoubt.set(writesInDoubt.get() - 1);
  }
}

function pause(stopped: AbortSignal): Promise<unknown> {
  const over = AbortSignal.any([stopped, AbortSignal.timeout(RESEND_EVERY_MS)]);
  return new Promise((resolve) => (over.aborted ? resolve(null) : over.addEventListener('abort', resolve)));
}
