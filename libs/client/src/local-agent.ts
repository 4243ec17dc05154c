import { UserError } from '@leeway/home/user-error';
import type { Problem, SessionGrant, SessionRequest } from '@leeway/protocol';
import { request } from 'node:http';
import { Unreachable } from './connection-errors.js';
import { exchange } from './exchange.js';
import type { HubRequest } from './transport.js';

/** This machine's agent, over its owner-only socket. */
export class LocalAgent {
  constructor(private readonly socketPath: string) {}

  /** Asking again renews the session's seat and finds the same lead. */
  openSession(session: SessionRequest): Promise<SessionGrant> {
    return this.ask({ method: 'POST', path: '/sessions', body: session });
  }

  endSession(sessionId: string): Promise<void> {
    return this.ask({ method: 'DELETE', path: `/sessions/${encodeURIComponent(sessionId)}` });
  }

  async ask<Answer>({ method, path, body, signal }: HubRequest, timeout = 60_000): Promise<Answer> {
    const sent = request({ socketPath: this.socketPath, method, path, signal, timeout, agent: false });
    const { status, text } = await exchange(sent, body).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new Unreachable("This machine's agent is not running. Start it with leeway agent, or leeway up.", {
        cause,
      });
    });
    const answer: unknown = text === '' ? undefined : JSON.parse(text);
    if (status < 400) return answer as Answer;
    const { detail } = answer as Pick<Problem, 'detail'>;
    throw status === 503 ? new Unreachable(detail) : new UserError(detail);
  }
}
