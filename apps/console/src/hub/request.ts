import type { HubRequest, HubResponse } from '@leeway/client';
import { localJson } from './local-times.js';

/** No answer came in time, so the hub may or may not have had the request. */
export class NoHubAnswer extends Error {
  constructor(cause?: unknown) {
    super('The hub cannot be reached. Check that it is running.', { cause });
  }
}

export interface Sending {
  token: string | null;
  deadlineMs: number;
  idempotencyKey?: string;
}

/** One try at one request. The hub's sentences come back in this browser's time zone. */
export async function request(asked: HubRequest, { token, deadlineMs, idempotencyKey }: Sending): Promise<HubResponse> {
  const { method, path, body } = asked;
  const headers = new Headers();
  if (token) headers.set('authorization', `Bearer ${token}`);
  if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);
  if (body !== undefined) headers.set('content-type', 'application/json');
  const signal = AbortSignal.any([AbortSignal.timeout(deadlineMs), ...(asked.signal ? [asked.signal] : [])]);
  try {
    const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
    const isJson = response.headers.get('content-type')?.includes('json');
    // A proxy in front of a stopped hub answers with a page of its own.
    if (!response.ok && !isJson) throw new Error(response.statusText);
    const text = await response.text();
    return { status: response.status, text: isJson ? localJson(text) : text };
  } catch (cause) {
    throw new NoHubAnswer(cause);
  }
}
