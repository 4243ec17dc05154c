import { MINUTE_MS, type PollClaim, type PollTurn } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Uplink } from '../uplink/uplink.js';

const POLL_EVERY_MS = 5 * MINUTE_MS;
const LONGEST_BACKOFF_MS = 60 * MINUTE_MS;

/** Polling a vendor that has refused has led to hours of refusals, so each failure doubles the wait. */
export function pollDelayMs(failures: number): number {
  return Math.min(POLL_EVERY_MS * 2 ** failures, LONGEST_BACKOFF_MS);
}

/** Whose turn it is to read an account: the hub's to say, or this machine's when it is cut off. */
@Injectable()
export class PollTurns {
  private readonly nextAloneMs = new Map<string, number>();

  constructor(
    private readonly uplink: Uplink,
    private readonly clock: Clock,
  ) {}

  claim(claim: PollClaim): Promise<PollTurn> {
    return this.uplink.ask('poll.claim', claim).catch(() => this.claimAlone(claim));
  }

  /** Two profiles here may be one account. */
  private claimAlone({ harness, identity, failures }: PollClaim): PollTurn {
    const account = `${harness}:${identity}`;
    const waitMs = (this.nextAloneMs.get(account) ?? 0) - this.clock.now();
    if (waitMs > 0 && waitMs <= LONGEST_BACKOFF_MS) return { granted: false, askAgainInMs: waitMs };
    this.nextAloneMs.set(account, this.clock.now() + pollDelayMs(failures));
    return { granted: true, askAgainInMs: pollDelayMs(failures) };
  }
}
