import { setTimeout as sleep } from 'node:timers/promises';
import { HubClient, HubRefusal } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import type { HookCall } from '@leeway/harness/claude/wake-hook';
import { isAlive } from '@leeway/home/processes';
import type { SessionGrant, SessionLookup } from '@leeway/protocol';
import { inLocalTime } from '@leeway/protocol/clock-times';
import { connect } from '../connect.js';
import { localAgent } from '../local-agent.js';
import { mayTryAgain } from './failed-turn.js';
import { SessionFolder } from './session-folder.js';

const POLL_SECONDS = 20;
const RETRY_MS = 2000;
/** A token that was revoked must not use up this address's allowance of failed sign-ins. */
const REFUSED_RETRY_MS = 60_000;
const RECOVERY_POLL_MS = 10_000;
/** All that a frozen agent can cost a script. */
const LEAD_LOOKUP_MS = 2000;
const SESSION_CHECK_MS = 500;

interface Lead {
  hub: HubClient;
  id: string;
}

interface Listener extends HookCall {
  pid: number;
  onlyIfLead: boolean;
}

/** A session runs this as it starts and after each turn. One of them listens, and answers with the wakes' texts. */
export async function listenForWakes(env: NodeJS.ProcessEnv, listener: Listener): Promise<string[]> {
  const session = { sessionId: env.LEEWAY_SESSION_ID || listener.sessionId, pid: listener.pid };
  const findLead = (): Promise<Lead | null> => (env.LEEWAY_TOKEN ? leadOfToken() : leadOfSession(env, session));
  if (listener.onlyIfLead && !(await Promise.race([findLead().catch(() => null), sleep(LEAD_LOOKUP_MS)]))) return [];

  const folder = new SessionFolder(env, session.pid);
  // The turn's end is what started this process.
  folder.noteTurn(listener, performance.timeOrigin);
  if (!folder.lock()) return [];
  exitWithSession(session.pid);

  const listen = async (): Promise<string[] | null> => {
    const lead = await findLead();
    if (lead) return nextWakes(lead, folder);
    // None can ever come to a token that is not a lead's.
    return env.LEEWAY_TOKEN ? null : sleep(RETRY_MS, []);
  };
  for (;;) {
    // The agent or the hub may be restarting, or not yet started: the wakes keep.
    const wakes = await listen().catch((error: unknown) => sleep(retryMsAfter(error), []));
    if (wakes?.length !== 0) return wakes ?? [];
  }
}

/** A listener that outlived its session, or the shell between them, would take wakes that nobody sees. */
function exitWithSession(sessionPid: number): void {
  const parent = process.ppid;
  process.on('SIGTERM', () => process.exit());
  setInterval(() => {
    if (process.ppid !== parent || !isAlive(sessionPid)) process.exit();
  }, SESSION_CHECK_MS).unref();
}

function retryMsAfter(error: unknown): number {
  return error instanceof HubRefusal && error.problem.status < 500 ? REFUSED_RETRY_MS : RETRY_MS;
}

async function nextWakes({ hub, id }: Lead, folder: SessionFolder): Promise<string[]> {
  const waitSeconds = folder.unanswered.length > 0 ? 0 : POLL_SECONDS;
  const { wakes: unread } = await hub.wakes(id, { unread: true, waitSeconds });
  const { failure, unanswered } = folder;
  if (unread.length + unanswered.length === 0) return [];
  if (failure && !(await mayTryAgain(failure, hub))) return sleep(RECOVERY_POLL_MS, []);
  const texts = (await hub.readWakes(id)).wakes.map(({ text }) => inLocalTime(text, Date.now()));
  folder.noteHandedOver(texts);
  return [...unanswered, ...texts];
}

async function leadOfToken(): Promise<Lead | null> {
  const hub = await connect();
  const { leadId } = await hub.whoAmI();
  return leadId === null ? null : { hub, id: leadId };
}

async function leadOfSession(env: NodeJS.ProcessEnv, body: SessionLookup): Promise<Lead | null> {
  const agent = localAgent(env);
  const grant = await agent.ask<SessionGrant | null>({ method: 'POST', path: '/session-lookups', body });
  return grant && { hub: new HubClient(nodeTransport(grant)), id: grant.leadId };
}
