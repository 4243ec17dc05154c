import { pollDelayMs } from '@leeway/allocation';
import type { PollClaim, PollTurn } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Uplink } from '../uplink/uplink.js';

/** Whose turn it is to read an account: the hub's to say, or this machine's when it is cut off. */
@Injectable()
export class PollTurnsService {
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
    if (waitMs > 0) return { granted: false, askAgainInMs: waitMs };
    this.nextAloneMs.set(account, this.clock.now() + pollDelayMs(failures));
    return { granted: true, askAgainInMs: pollDelayMs(failures) };
  }
}
