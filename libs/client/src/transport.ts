import type { Problem } from '@leeway/protocol';

export interface HubRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With its query string. */
  path: string;
  body?: unknown;
  /** The hub gives a request that is sent again with the same key its first answer, and does nothing more. */
  idempotencyKey?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface HubResponse {
  status: number;
  text: string;
}

/** Carries one request to the hub, with the caller's token: `fetch` in a browser, `node:http` elsewhere. */
export type Transport = (request: HubRequest) => Promise<HubResponse>;

/** The hub said no. The message is its own sentence. */
export class HubRefusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}
