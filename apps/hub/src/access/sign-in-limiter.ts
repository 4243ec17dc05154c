import { LIMITS, MINUTE_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Refusal } from '../platform/refusal.js';

/** Counts different wrong secrets, so one program retrying a revoked token locks nobody else out. */
@Injectable()
export class SignInLimiter {
  private readonly wrongHashes = new Map<string, Set<string>>();
  private minuteEndsAtMs = 0;

  constructor(private readonly clock: Clock) {}

  refuseIfOver(address: string): void {
    if ((this.thisMinute().get(address)?.size ?? 0) < LIMITS.failedSignInsPerMinute) return;
    throw new Refusal(
      'rate_limited',
      `This address tried ${LIMITS.failedSignInsPerMinute} wrong tokens or keys in a minute. Wait a minute.`,
      { retryAt: new Date(this.minuteEndsAtMs).toISOString() },
    );
  }

  noteFailure(address: string, hash: string): void {
    const failures = this.thisMinute();
    failures.set(address, (failures.get(address) ?? new Set<string>()).add(hash));
  }

  private thisMinute(): Map<string, Set<string>> {
    const nowMs = this.clock.nowMs();
    if (nowMs >= this.minuteEndsAtMs) {
      this.wrongHashes.clear();
      this.minuteEndsAtMs = nowMs + MINUTE_MS;
    }
    return this.wrongHashes;
  }
}
