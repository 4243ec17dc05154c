import { UserError } from '@leeway/home/user-error';
import { type ClientRequest, request as httpRequest, type RequestOptions } from 'node:http';
import { connectionError, notAHub, Unreachable } from './connection-errors.js';
import { exchange, type RawAnswer } from './exchange.js';
import type { Transport } from './transport.js';

export interface HubAddress {
  url: string;
  token?: string | undefined;
  /** In PEM. When set, it is the only one trusted. */
  certificate?: string | undefined;
}

/** How long the hub may stay silent, beyond any wait that the request itself asks for. */
const PATIENCE_MS = 60_000;
const GATEWAY_STATUSES = [502, 503, 504];

export function parseHubUrl(url: string): URL {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url);
  throw new UserError(`"${url}" is not a hub's address. It should look like https://hub.example:7433.`);
}

/** `node:http` and not `fetch`, which alone would double a command's start-up time. */
export function nodeTransport({ url, token, certificate }: HubAddress, patienceMs = PATIENCE_MS): Transport {
  const base = parseHubUrl(url).href.replace(/\/$/, '');
  if (token && !/^[!-~]+$/.test(token))
    throw new UserError('That token has a space or an odd character in it. Copy it again.');
  const authorization = token ? { authorization: `Bearer ${token}` } : {};

  return async ({ method, path, body, signal, idempotencyKey }) => {
    // Escaped, since a header takes only some of the characters that a person's key may have.
    const headers = {
      ...authorization,
      ...(idempotencyKey && { 'idempotency-key': encodeURIComponent(idempotencyKey) }),
    };
    const target = new URL(base + path);
    const timeout = patienceMs + Number(target.searchParams.get('waitSeconds')) * 1000;
    // A connection of its own: a kept one may have died with a restart of the hub.
    const request = await openRequest(target, { method, headers, timeout, signal, agent: false }, certificate);
    const answer = await exchange(request, body).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw connectionError(cause as NodeJS.ErrnoException, target, certificate !== undefined);
    });
    if (isFromHub(answer)) return answer;
    if (!GATEWAY_STATUSES.includes(answer.status)) throw notAHub(target);
    throw new Unreachable(
      `The hub behind ${target.origin} is not answering (${answer.status}). Check that it is running.`,
    );
  };
}

export async function openRequest(
  target: URL,
  options: RequestOptions,
  certificate: string | undefined,
): Promise<ClientRequest> {
  if (target.protocol === 'http:') return httpRequest(target, options);
  const [https, { trustOnly }] = await Promise.all([import('node:https'), import('./pinned-certificate.js')]);
  return https.request(target, { ...(certificate ? trustOnly(certificate) : {}), ...options });
}

function isFromHub({ status, contentType, text }: RawAnswer): boolean {
  if (status >= 300) return contentType.startsWith('application/problem+json');
  if (contentType.startsWith('text/x-diff')) return true;
  return text === '' ? status === 204 : contentType.startsWith('application/json');
}
