import { HubClient } from '@leeway/client';
import { findHub } from '@leeway/client/find-hub';
import { LocalAgent } from '@leeway/client/local-agent';
import { nodeTransport } from '@leeway/client/node-transport';
import type { CallMeta, Confinement, McpHost } from '@leeway/harness';
import { homePaths } from '@leeway/home/paths';
import { RESULT_BYTES } from './pages.js';
import { type LeadSession, sessionOf } from './session.js';

export interface CallingLead {
  /** Null with a reader's token. */
  id: string | null;
  hub: HubClient;
  confinement: Confinement;
  /** How much of tasks' results one answer may hold. A program that is no harness takes any amount. */
  resultBytes: number;
  env: NodeJS.ProcessEnv;
}

type Access = Pick<CallingLead, 'id' | 'hub'>;

/** The leads of the sessions that one server serves: from this machine's agent, or from `LEEWAY_TOKEN` if it is set. */
export class Leads {
  private readonly agent: LocalAgent;
  private readonly sessions = new Map<string, LeadSession>();
  private readonly byToken = new Map<string, Promise<Access>>();

  constructor(private readonly host: McpHost) {
    this.agent = new LocalAgent(homePaths(host.env).agentSocket);
  }

  /** Runs one tool call as its session's lead. Meanwhile the agent queues no wake for a session that has them pushed. */
  async during<Answer>(meta: CallMeta, call: (lead: CallingLead) => Promise<Answer>): Promise<Answer> {
    const session = sessionOf(this.host, meta);
    const { sessionId, threadId } = session.request;
    const lead = await this.open(session);
    const isPushedTo = threadId !== undefined && !this.host.env.LEEWAY_TOKEN;
    const lease = isPushedTo ? await this.agent.lease('/session-calls', { sessionId }) : null;
    return call(lead).finally(() => lease?.release());
  }

  /** A session is a seat before its first call, and an agent that restarted has forgotten it. */
  async announce(): Promise<void> {
    const own = sessionOf(this.host, undefined);
    const sessions =
      this.sessions.size === 0 && own.request.harness && !own.headless ? [own] : [...this.sessions.values()];
    await Promise.allSettled(sessions.map((session) => this.open(session)));
  }

  async end(): Promise<void> {
    const owned = [...this.sessions.values()].filter(({ borrowed }) => !borrowed);
    await Promise.allSettled(owned.map(({ request }) => this.agent.endSession(request.sessionId)));
  }

  private async open(session: LeadSession): Promise<CallingLead> {
    const access = await (this.host.env.LEEWAY_TOKEN ? this.fromToken(session) : this.fromAgent(session));
    return {
      ...access,
      confinement: session.confinement,
      resultBytes: session.request.harness ? RESULT_BYTES : Infinity,
      env: this.host.env,
    };
  }

  private async fromAgent(session: LeadSession): Promise<Access> {
    this.sessions.set(session.request.sessionId, session);
    const grant = await this.agent.openSession(session.request);
    return { id: grant.leadId, hub: new HubClient(nodeTransport(grant)) };
  }

  private fromToken({ request: { sessionId, name } }: LeadSession): Promise<Access> {
    const access = this.byToken.get(sessionId) ?? leadOfToken(this.host.env, name);
    this.byToken.set(sessionId, access);
    access.catch(() => this.byToken.delete(sessionId));
    return access;
  }
}

/** An owner's token is used only to make a lead, so that no session acts as the owner. */
async function leadOfToken(env: NodeJS.ProcessEnv, name: string): Promise<Access> {
  const credentials = await findHub(env);
  const hub = new HubClient(nodeTransport(credentials));
  const { kind, leadId } = await hub.whoAmI();
  if (kind !== 'owner') return { id: leadId, hub };
  const { id, token } = await hub.createLead({ name });
  return { id, hub: new HubClient(nodeTransport({ ...credentials, token })) };
}
