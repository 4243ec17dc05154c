import type { Dispatcher, RequestInit, Response } from 'undici';

export type { Response };

/** A model or a receiver on this machine is never behind the proxy. */
const LOOPBACK = 'localhost,127.0.0.1,[::1]';

let dispatcher: Dispatcher | undefined;

/**
 * For servers outside the fleet. Unlike Node's own `fetch` it heeds HTTPS_PROXY, HTTP_PROXY and NO_PROXY, and does not
 * give up on five minutes of silence, which a local model may need. Only the caller's signal ends it.
 */
export async function outboundFetch(url: string | URL, init: RequestInit): Promise<Response> {
  // It is CommonJS, so in a bundle its chunk has only a default export.
  const { EnvHttpProxyAgent, fetch } = (await import('undici')).default;
  const direct = process.env.no_proxy ?? process.env.NO_PROXY ?? '';
  dispatcher ??= new EnvHttpProxyAgent({
    noProxy: direct === '*' ? direct : `${direct},${LOOPBACK}`,
    // Proxies commonly allow a tunnel only to port 443.
    proxyTunnel: false,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return fetch(url, { ...init, dispatcher });
}
