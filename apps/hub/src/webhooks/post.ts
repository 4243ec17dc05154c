import { unescape } from 'node:querystring';
import { outboundFetch } from '@leeway/home/outbound-fetch';
import { durationWords, SECOND_MS } from '@leeway/protocol/durations';
import type { Message } from './message.js';

export interface Failure {
  /** Never holds the address, whose path is often a secret. */
  words: string;
  /** The receiver objects to this message itself, so sending it again would only block those behind it. */
  final: boolean;
}

const TIMEOUT_MS = 10 * SECOND_MS;
const FINAL_STATUSES = [400, 413, 415, 422];

export async function post(
  address: string,
  { headers, body }: Message,
  stopping: AbortSignal,
): Promise<Failure | null> {
  const url = new URL(address);
  const login = url.username || url.password ? Buffer.from(unescape(`${url.username}:${url.password}`)) : null;
  url.username = url.password = '';
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await outboundFetch(url, {
      method: 'POST',
      headers: { ...headers, ...(login && { authorization: `Basic ${login.toString('base64')}` }) },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([stopping, timeout]),
    });
    await response.body?.cancel();
    const { ok, status } = response;
    return ok ? null : { words: `It answered with status ${status}.`, final: FINAL_STATUSES.includes(status) };
  } catch (error) {
    if (timeout.aborted) return { words: `It gave no answer within ${durationWords(TIMEOUT_MS)}.`, final: false };
    const code = (error as { cause?: { code?: string } }).cause?.code;
    return { words: `It could not be reached${code ? ` (${code})` : ''}.`, final: false };
  }
}
