import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { UserError } from '@leeway/home/user-error';
import type { Problem } from '@leeway/protocol';
import { Unreachable } from './connection-errors.js';

export interface Lease<Answer> {
  answer: Answer;
  /** The holder's exit releases it too, however it dies. */
  release: () => void;
  /** From then on, holding it does not keep this process alive. */
  unref: () => void;
  /** Resolves once it is released, or the agent has gone. */
  ended: Promise<void>;
}

/** Asks this machine's agent, which holds what it grants for as long as the connection stays open. */
export async function leaseFromAgent<Answer>(socketPath: string, path: string, body: unknown): Promise<Lease<Answer>> {
  const call = request({ socketPath, method: 'POST', path, agent: false });
  const release = (): void => void call.destroy();
  const ended = new Promise<void>((resolve) => call.once('close', resolve));
  try {
    const [response] = (await once(call.end(JSON.stringify(body)), 'response')) as [IncomingMessage];
    // An agent that restarts has forgotten the lease, which need not disturb its holder.
    call.on('error', release);
    const [line] = (await once(createInterface({ input: response }).on('error', release), 'line')) as [string];
    if (response.statusCode !== 200) throw new UserError((JSON.parse(line) as Problem).detail);
    return { answer: JSON.parse(line) as Answer, release, unref: () => void call.socket?.unref(), ended };
  } catch (cause) {
    release();
    throw cause instanceof UserError ? cause : new Unreachable("This machine's agent is not running.", { cause });
  }
}
