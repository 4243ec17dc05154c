import { HubClient, type Transport } from '@leeway/client';
import { createSavedStore } from '../store.js';

export const savedToken = createSavedStore('leeway.token');

const UNREACHABLE = 'The hub cannot be reached. Check that it is running, then try again.';

function fetchTransport(currentToken: () => string | null): Transport {
  return async ({ method, path, body, signal }) => {
    const token = currentToken();
    const headers = new Headers();
    if (token) headers.set('authorization', `Bearer ${token}`);
    if (body !== undefined) headers.set('content-type', 'application/json');
    const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(
      (cause: unknown) => {
        throw new Error(UNREACHABLE, { cause });
      },
    );
    // A proxy in front of a stopped hub answers with a page of its own.
    if (!response.ok && !response.headers.get('content-type')?.includes('json')) throw new Error(UNREACHABLE);
    return { status: response.status, text: await response.text() };
  };
}

export const hub = new HubClient(fetchTransport(savedToken.get));

export function hubWithToken(token: string | null): HubClient {
  return new HubClient(fetchTransport(() => token));
}

export function sentenceOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
