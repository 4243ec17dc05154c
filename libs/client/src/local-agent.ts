import { shortSocketPath } from '@leeway/home/socket-path';
import { UserError } from '@leeway/home/user-error';
import type { Problem, SessionGrant, SessionRequest } from '@leeway/protocol';
import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request, type RequestOptions } from 'node:http';
import { Unreachable } from './connection-errors.js';
import { exchange } from './exchange.js';
import type { HubRequest } from './transport.js';

export interface Lease<Answer> {
  answer: Answer;
  /** The holder's exit releases it too, however it dies. */
  release: () => void;
  /** From then on, holding it does not keep this process alive. */
  unref: () => void;
  /** Resolves once it is released, or the agent has gone. */
  ended: Promise<void>;
}

function notRunning(cause: unknown): Unreachable {
  return new Unreachable("This machine's agent is not running. Start it with leeway agent, or leeway up.", { cause });
}

function answerOf(status: number, text: string): unknown {
  const answer: unknown = text === '' ? undefined : JSON.parse(text);
  if (status < 400) return answer;
  const { detail } = answer as Pick<Problem, 'detail'>;
  throw status === 503 ? new Unreachable(detail) : new UserError(detail);
}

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
    const { status, text } = await exchange(this.open({ method, path, signal, timeout }), body).catch(
      (cause: unknown) => {
        signal?.throwIfAborted();
        throw notRunning(cause);
      },
    );
    return answerOf(status, text) as Answer;
  }

  /** The agent holds what it grants for as long as the connection stays open. */
  async lease<Answer>(path: string, body: unknown): Promise<Lease<Answer>> {
    // Loaded here, since every quick command imports this file and few hold a lease.
    const { createInterface } = await import('node:readline');
    const call = this.open({ method: 'POST', path });
    const release = (): void => void call.destroy();
    const ended = new Promise<void>((resolve) => call.once('close', resolve));
    try {
      const [response] = (await once(call.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
      // An agent that restarts has forgotten the lease, which need not disturb its holder.
      call.on('error', release);
      const [line] = (await once(createInterface({ input: response }).on('error', release), 'line')) as [string];
      const answer = answerOf(response.statusCode ?? 0, line) as Answer;
      return { answer, release, unref: () => void call.socket?.unref(), ended };
    } catch (cause) {
      release();
      throw cause instanceof UserError ? cause : notRunning(cause);
    }
  }

  private open(options: RequestOptions): ClientRequest {
    const { path: socketPath, release } = shortSocketPath(this.socketPath);
    return request({ ...options, socketPath, agent: false })
      .once('finish', release)
      .once('close', release);
  }
}
