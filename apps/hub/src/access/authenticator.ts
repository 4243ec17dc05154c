import { Database } from '@leeway/database';
import type { TokenKind } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Clock } from '../platform/clock.js';
import { Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import type { Caller } from './caller.js';
import { HOW_TO_LOG_IN } from './log-in.js';
import { hashOf } from './secrets.js';
import { SignInLimiter } from './sign-in-limiter.js';
import { TOKENS_REVOKED } from './tokens.service.js';

/** How long a revoked token could outlive the news of it, if that news was lost between hubs. */
const TRUSTED_FOR_MS = 5000;
const MOST_REMEMBERED = 20_000;

/** Turns a token into its caller, mostly from memory. */
@Injectable()
export class Authenticator {
  private readonly remembered = new LRUCache<string, { caller: Caller; checkedAtMs: number }>({ max: MOST_REMEMBERED });
  private revocations = 0;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limiter: SignInLimiter,
    signals: Signals,
  ) {
    signals.onAnyHub(TOKENS_REVOKED, () => {
      this.revocations += 1;
      for (const entry of this.remembered.values()) entry.checkedAtMs = -Infinity;
    });
  }

  /** Answers without a promise when it can, since every request passes here. */
  callerOf(token: unknown, address: string): Caller | Promise<Caller> {
    if (typeof token !== 'string' || token === '') {
      throw new Refusal(
        'unauthorized',
        'Send a token, as Authorization: Bearer TOKEN. Make one with: leeway tokens create',
      );
    }
    const hash = hashOf(token);
    const entry = this.remembered.get(hash);
    if (entry && performance.now() - entry.checkedAtMs < TRUSTED_FOR_MS) return this.unexpired(entry.caller);
    // A token that has worked before is never locked out by a neighbour's guesses.
    if (!entry) this.limiter.refuseIfOver(address);
    return this.lookUp(hash, address);
  }

  private async lookUp(hash: string, address: string): Promise<Caller> {
    const { revocations } = this;
    const row = await this.database.token.findUnique({ where: { hash } });
    if (!row) {
      this.remembered.delete(hash);
      this.limiter.noteFailure(address, hash);
      throw new Refusal(
        'unauthorized',
        'This hub does not know that token, or it was revoked. Ask its owner for a new one. Where the hub runs, restarting it makes one. Where you logged in, run leeway logout, then leeway login.',
      );
    }
    const { id: tokenId, kind, name, leadId, machineId, expiresAt } = row;
    const caller = { tokenId, kind: kind as TokenKind, name, leadId, machineId, expiresAt };
    // A revocation during the look-up may be of this very token.
    this.remembered.set(hash, {
      caller,
      checkedAtMs: revocations === this.revocations ? performance.now() : -Infinity,
    });
    return this.unexpired(caller);
  }

  private unexpired(caller: Caller): Caller {
    if (!caller.expiresAt || caller.expiresAt.getTime() > this.clock.nowMs()) return caller;
    throw new Refusal('unauthorized', 'That token has expired. Sign in again.');
  }
}

export function refuseUnlessAmong(audience: readonly TokenKind[], caller: Caller): void {
  if (audience.includes(caller.kind)) return;
  const needs = `This needs a token of kind ${audience.join(' or ')}, and yours is of kind ${caller.kind}.`;
  throw new Refusal('forbidden', audience.includes('owner') ? `${needs} ${HOW_TO_LOG_IN}` : needs);
}
