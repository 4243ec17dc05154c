import { isDeepStrictEqual } from 'node:util';
import { isAlive } from '@leeway/home/processes';
import { UserError } from '@leeway/home/user-error';
import type { HarnessName, SessionGrant, SessionLeadRequest, SessionLookup, SessionRequest } from '@leeway/protocol';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { AgentOptions } from '../platform/agent-options.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Uplink } from '../uplink/uplink.js';

const CHECK_EVERY_MS = 15 * SECOND_MS;
/** A third of a seat's lease, so that two renewals can fail. */
const RENEW_AFTER_MS = 10 * MINUTE_MS;

interface LeadSession {
  request: SessionRequest;
  granted?: { asked: SessionLeadRequest; atMs: number; grant: Promise<SessionGrant> };
}

/** The sessions on this machine that are leads. Each keeps its seat for as long as its process lives. */
@Injectable()
export class Sessions implements OnModuleDestroy {
  private readonly sessions = new Map<string, LeadSession>();
  private readonly stopChecking: Cancel;

  constructor(
    private readonly uplink: Uplink,
    private readonly accounts: AccountsService,
    private readonly options: AgentOptions,
    private readonly clock: Clock,
  ) {
    this.stopChecking = clock.every(CHECK_EVERY_MS, () => this.check());
    // The hub may be another one now, or at another address.
    uplink.onConnect(() => {
      for (const session of this.sessions.values()) session.granted = undefined;
      this.check();
    });
  }

  async open(request: SessionRequest): Promise<SessionGrant> {
    if (request.harness) await this.accounts.firstRead;
    const session = this.sessions.get(request.sessionId) ?? { request };
    session.request = { ...session.request, ...request };
    this.sessions.set(request.sessionId, session);
    return this.grantFor(session);
  }

  /** Null until the session has opened. */
  lookUp({ sessionId, pid }: SessionLookup): Promise<SessionGrant> | null {
    const session =
      this.sessions.get(sessionId) ?? [...this.sessions.values()].findLast(({ request }) => request.pid === pid);
    return session ? this.grantFor(session) : null;
  }

  async end(sessionId: string): Promise<void> {
    this.sessions.delete(sessionId);
    await this.uplink.ask('session.end', { sessionId });
  }

  harnessOf(sessionId: string): HarnessName | undefined {
    return this.sessions.get(sessionId)?.request.harness;
  }

  threadOf(sessionId: string): string {
    return this.sessions.get(sessionId)?.request.threadId ?? sessionId;
  }

  onModuleDestroy(): void {
    this.stopChecking();
  }

  private check(): void {
    for (const [id, session] of this.sessions) {
      const { pid } = session.request;
      if (pid === undefined) {
        if (!this.isFresh(session)) this.sessions.delete(id);
      } else if (isAlive(pid)) this.uplink.inBackground('Renewing a session', this.grantFor(session));
      else this.uplink.inBackground('Ending a session', this.end(id));
    }
  }

  private isFresh({ granted }: LeadSession): boolean {
    return granted !== undefined && this.clock.now() - granted.atMs < RENEW_AFTER_MS;
  }

  /** The hub is asked only when something has changed, or the seat needs renewing. */
  private grantFor(session: LeadSession): Promise<SessionGrant> {
    const asked = this.leadRequest(session.request);
    if (session.granted && this.isFresh(session) && isDeepStrictEqual(asked, session.granted.asked)) {
      return session.granted.grant;
    }
    const grant = this.askHub(asked);
    session.granted = { asked, atMs: this.clock.now(), grant };
    grant.catch(() => (session.granted = undefined));
    return grant;
  }

  private async askHub(request: SessionLeadRequest): Promise<SessionGrant> {
    const { link } = this.uplink;
    if (!link) throw new UserError(this.uplink.status.words);
    const { id, token } = await this.uplink.ask('session.open', request);
    return { leadId: id, token, url: link.url, certificate: link.certificate };
  }

  private leadRequest({
    profileFolder,
    pid,
    threadId,
    permission = 'full',
    ...shared
  }: SessionRequest): SessionLeadRequest {
    const { harness } = shared;
    if (!harness) return { ...shared, permission };
    const folder = profileFolder ?? this.accounts.harnesses[harness].folderInUse({ HOME: this.options.env.HOME });
    return { ...shared, permission, profileLabel: this.accounts.findByFolder(harness, folder)?.profile.label };
  }
}
