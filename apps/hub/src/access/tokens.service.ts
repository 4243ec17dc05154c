import { Database, type Prisma, type Rows, type Transaction } from '@leeway/database';
import {
  HOUR_MS,
  type IssuedToken,
  type PageQuery,
  type Token,
  type TokenKind,
  type TokenList,
} from '@leeway/protocol';
import { OWN_MACHINE_TOKEN } from '@leeway/protocol/token-names';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { Jobs } from '../platform/jobs.js';
import { byId, pageOf } from '../platform/paging.js';
import { Refusal } from '../platform/refusal.js';
import { Signal, Signals } from '../platform/signals.js';
import type { Remember } from './remember.js';
import { hashOf, newSecret } from './secrets.js';

export const TOKENS_REVOKED = new Signal<{ tokenIds: string[] }>('tokens.revoked');

/** One row, so that changing LEEWAY_OWNER_TOKEN retires the token before it. */
const ENVIRONMENT_TOKEN_ID = 'token_environment';

export interface TokenGrant {
  kind: TokenKind;
  name: string;
  leadId?: string;
  machineId?: string;
  expiresAt?: Date;
}

@Injectable()
export class Tokens {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly signals: Signals,
    jobs: Jobs,
  ) {
    jobs.every('expire-tokens', HOUR_MS, () => this.revokeWhere({ expiresAt: { lt: clock.now() } }));
  }

  create(grant: TokenGrant, remember: Remember<IssuedToken>): Promise<IssuedToken> {
    return this.database.$transaction(async (tx) => remember(tx, await this.issue(grant, tx)));
  }

  async issue(grant: TokenGrant, tx: Transaction = this.database): Promise<IssuedToken> {
    const token = newSecret('lw');
    const row = await tx.token.create({
      data: { ...grant, id: newId('token'), hash: hashOf(token), createdAt: this.clock.now() },
    });
    return { ...tokenOf(row), token };
  }

  /** The owner's token for this start: the one they chose, else the one already saved, else a new one. */
  async ownerToken(chosen: string | undefined, saved: string | undefined): Promise<string> {
    if (chosen) {
      const hash = hashOf(chosen);
      await this.revokeWhere({ id: ENVIRONMENT_TOKEN_ID, hash: { not: hash } });
      const row = {
        id: ENVIRONMENT_TOKEN_ID,
        hash,
        kind: 'owner',
        name: 'LEEWAY_OWNER_TOKEN',
        createdAt: this.clock.now(),
      };
      await this.database.token.createMany({ data: row, skipDuplicates: true });
      return chosen;
    }
    if (saved && (await this.database.token.count({ where: { hash: hashOf(saved), kind: 'owner' } }))) return saved;
    return (await this.issue({ kind: 'owner', name: OWN_MACHINE_TOKEN })).token;
  }

  async list(query: PageQuery): Promise<TokenList> {
    const { rows, nextCursor } = pageOf(await this.database.token.findMany(byId(query)), query, ({ id }) => id);
    return { tokens: rows.map(tokenOf), nextCursor };
  }

  async revoke(id: string): Promise<void> {
    const token = await this.database.token.findUnique({ where: { id } });
    if (!token) throw new Refusal('not_found', `There is no token ${id}. List them with: leeway tokens`);
    if (token.kind === 'machine') {
      throw new Refusal('invalid_request', "A machine's token goes with its machine: see leeway machines remove.");
    }
    await this.revokeWhere({ id });
  }

  /** Call it before deleting a lead: a cascade alone would leave its sockets open. */
  async revokeWhere(where: Prisma.TokenWhereInput): Promise<void> {
    const tokenIds = (await this.database.token.findMany({ where, select: { id: true } })).map(({ id }) => id);
    if (tokenIds.length === 0) return;
    await this.database.token.deleteMany({ where: { id: { in: tokenIds } } });
    this.signals.emit(TOKENS_REVOKED, { tokenIds });
  }
}

function tokenOf({ id, kind, name, createdAt, expiresAt }: Rows.Token): Token {
  return {
    id,
    kind: kind as TokenKind,
    name,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
  };
}
