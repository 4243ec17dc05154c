import { LIMITS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { ThisMinute } from '../platform/this-minute.js';

/** Counts different wrong secrets, so one program retrying a revoked token locks nobody else out. */
@Injectable()
export class SignInLimiter {
  private readonly wrongHashes: ThisMinute<Set<string>>;

  constructor(clock: Clock) {
    this.wrongHashes = new ThisMinute(clock);
  }

  refuseIfOver(address: string): void {
    if ((this.wrongHashes.counts.get(address)?.size ?? 0) < LIMITS.failedSignInsPerMinute) return;
    throw this.wrongHashes.refusal(
      `This address tried ${LIMITS.failedSignInsPerMinute} wrong tokens or keys in a minute. Wait a minute.`,
    );
  }

  noteFailure(address: string, hash: string): void {
    const { counts } = this.wrongHashes;
    counts.set(address, (counts.get(address) ?? new Set<string>()).add(hash));
  }
}
