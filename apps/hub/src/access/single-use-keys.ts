import { Database, type Transaction } from '@leeway/database';
import { HOUR_MS, type Key, MINUTE_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { Refusal } from '../platform/refusal.js';
import { hashOf, newSecret } from './secrets.js';
import { SignInLimiter } from './sign-in-limiter.js';

const PURPOSES = {
  join: { lifeMs: 15 * MINUTE_MS, command: 'leeway link' },
  'sign-in': { lifeMs: HOUR_MS, command: 'leeway console' },
  login: { lifeMs: 15 * MINUTE_MS, command: 'leeway login' },
} as const;
type Purpose = keyof typeof PURPOSES;

@Injectable()
export class SingleUseKeys {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limiter: SignInLimiter,
    jobs: Jobs,
  ) {
    jobs.every('expire-keys', HOUR_MS, () =>
      database.singleUseKey.deleteMany({ where: { expiresAt: { lt: clock.now() } } }),
    );
  }

  async create(purpose: Purpose): Promise<Key> {
    const key = newSecret('lwk');
    const expiresAt = new Date(this.clock.nowMs() + PURPOSES[purpose].lifeMs);
    await this.database.singleUseKey.create({ data: { hash: hashOf(key), purpose, expiresAt } });
    return { key, expiresAt: expiresAt.toISOString() };
  }

  /** Spends the key and does the work in one transaction, so a refusal leaves the key unspent. */
  spend<Result>(
    purpose: Purpose,
    key: string,
    address: string,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    this.limiter.refuseIfOver(address);
    const hash = hashOf(key);
    return this.database.$transaction(async (tx) => {
      const spent = await tx.singleUseKey.deleteMany({ where: { hash, purpose, expiresAt: { gt: this.clock.now() } } });
      if (spent.count === 1) return work(tx);
      this.limiter.noteFailure(address, hash);
      const { command } = PURPOSES[purpose];
      throw new Refusal(
        'invalid_key',
        `That key is wrong, used or expired. Get a new one on the hub's machine with: ${command}`,
      );
    });
  }
}
