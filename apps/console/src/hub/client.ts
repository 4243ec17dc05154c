import { HubClient, type Transport } from '@leeway/client';
import { SECOND_MS } from '@leeway/protocol/durations';
import { createSavedStore } from '../store.js';
import { request } from './request.js';
import { write } from './writes.js';

export const savedToken = createSavedStore('leeway.token');

/** Longer than the hub is ever asked to hold an answer back. */
const READ_DEADLINE_MS = 40 * SECOND_MS;

function transport(currentToken: () => string | null): Transport {
  return (asked) =>
    asked.method === 'GET'
      ? request(asked, { token: currentToken(), deadlineMs: READ_DEADLINE_MS })
      : write(asked, currentToken());
}

export const hub = new HubClient(transport(savedToken.get));

export function hubWithToken(token: string | null): HubClient {
  return new HubClient(transport(() => token));
}

/** For a question, whatever its method: it is asked once, and not again after an outage. */
export function askingOnce(deadlineMs = READ_DEADLINE_MS): HubClient {
  return new HubClient((asked) => request(asked, { token: savedToken.get(), deadlineMs }));
}

export function sentenceOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
