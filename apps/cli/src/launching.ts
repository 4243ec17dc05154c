import { hireHere } from '@leeway/client/hire-here';
import { HubClient, HubRefusal } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { UserError } from '@leeway/home/user-error';
import type { HarnessName, Hire, HireRequest } from '@leeway/protocol';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { clientFor } from './connect.js';
import { runInForeground } from './foreground.js';
import { localAgent } from './local-agent.js';
import { localHarnesses } from './local-harnesses.js';
import { machineName } from './machine-name.js';
import type { AccountOptions } from './options.js';
import { note } from './terminal/output.js';

const RENEW_EVERY_MS = 5 * MINUTE_MS;

/** The harness has the terminal, so a renewal that fails says nothing: the next one tries again. */
function keepSeat(hub: HubClient, hired: Hire, request: HireRequest): () => Promise<void> {
  let { id } = hired;
  const renew = async (): Promise<void> => {
    try {
      await hub.renewHire(id);
    } catch (error) {
      // The lease ran out while the machine slept, and the session is still on that account.
      if (error instanceof HubRefusal)
        ({ id } = await hireHere(hub, { ...request, account: hired.accountChoice.accountId }));
    }
  };
  const timer = setInterval(() => void renew().catch(() => undefined), RENEW_EVERY_MS);
  return () => {
    clearInterval(timer);
    return hub.endHire(id).catch(() => note('The hub was not told that this seat ended, so it lapses with its lease.'));
  };
}

function modelArguments(model: string | null, args: string[]): string[] {
  return model && !args.some((word) => /^(-m|--model)(=|$)/.test(word)) ? ['--model', model] : [];
}

/** Hires as a new lead, and runs the harness on that account. Resolves to its exit status. */
export async function launch(harness: HarnessName, args: string[], options: AccountOptions): Promise<number> {
  const cli = localHarnesses()[harness];
  const agent = localAgent();
  const cwd = process.cwd();
  const sessionId = `launch-${randomUUID()}`;
  const name = `${harness} in ${basename(cwd).slice(0, 60)}`;
  const grant = await agent.openSession({
    sessionId,
    name,
    pid: process.pid,
    attemptId: process.env.LEEWAY_ATTEMPT_ID || undefined,
  });
  try {
    const request = { ...options, harness, cwd, machine: machineName() };
    const hired = await hireHere(clientFor(grant), request);
    const endSeat = keepSeat(new HubClient(nodeTransport(grant)), hired, request);
    try {
      const { account, profile, model, reason } = hired.accountChoice;
      if (!profile)
        throw new UserError(`The hub does not know the folder of ${account}. Restart this machine's agent.`);
      note(`Using ${account}: ${reason}`);
      const { program, args: ownArgs, env } = cli.interactive(profile);
      return await runInForeground(program, [...ownArgs, ...modelArguments(model, args), ...args], {
        ...env,
        LEEWAY_SESSION_ID: sessionId,
      });
    } finally {
      await endSeat();
    }
  } finally {
    // An agent that is down ends the session when it finds this process gone.
    await agent.endSession(sessionId).catch(() => undefined);
  }
}
