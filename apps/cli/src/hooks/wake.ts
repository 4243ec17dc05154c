import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubClient, HubRefusal } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { lockFolder } from '@leeway/home/lock';
import { homePaths } from '@leeway/home/paths';
import type { SessionGrant, SessionLookup, Wake } from '@leeway/protocol';
import { connect } from '../connect.js';
import { localAgent } from '../local-agent.js';

/** With `asyncRewake`, this exit code shows stderr to the model and starts a turn. */
const REWAKE = 2;
const POLL_SECONDS = 20;
const RETRY_MS = 2000;
/** A token that was revoked must not use up this address's allowance of failed sign-ins. */
const REFUSED_RETRY_MS = 60_000;

interface Lead {
  hub: HubClient;
  id: string;
}

/** Claude Code starts this with each session and after each turn. One of them listens, until a wake comes. */
export async function wakeHook(env: NodeJS.ProcessEnv): Promise<void> {
  // A task that has said its last word should exit, not start another turn.
  if (env.LEEWAY_ATTEMPT_ID) return;
  const { session_id: sessionId } = (await json(process.stdin)) as { session_id: string };
  const session = { sessionId: env.LEEWAY_SESSION_ID || sessionId, pid: process.ppid };
  const folder = join(homePaths(env).agentFolder, 'listeners', String(session.pid));
  if (!lockFolder(folder)) return;
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  process.on('SIGTERM', () => process.exit());

  while (process.ppid === session.pid) {
    // The agent or the hub may be restarting, or not yet started: the wakes keep.
    const wakes = await nextWakes(env, session).catch((error: unknown) => sleep(retryMsAfter(error), []));
    if (wakes === null) return;
    if (wakes.length === 0) continue;
    console.error(wakes.map(({ text }) => `Leeway: ${text}`).join('\n'));
    process.exitCode = REWAKE;
    return;
  }
}

function retryMsAfter(error: unknown): number {
  return error instanceof HubRefusal && error.problem.status < 500 ? REFUSED_RETRY_MS : RETRY_MS;
}

/** Null when none can ever come, since the token is not a lead's. */
async function nextWakes(env: NodeJS.ProcessEnv, session: SessionLookup): Promise<Wake[] | null> {
  const lead = await (env.LEEWAY_TOKEN ? leadOfToken() : leadOfSession(env, session));
  if (!lead) return env.LEEWAY_TOKEN ? null : sleep(RETRY_MS, []);
  const { wakes } = await lead.hub.wakes(lead.id, { unread: true, waitSeconds: POLL_SECONDS });
  if (wakes.length === 0 || process.ppid !== session.pid) return [];
  return (await lead.hub.readWakes(lead.id)).wakes;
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
