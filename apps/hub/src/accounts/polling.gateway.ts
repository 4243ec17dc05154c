import { nextPollAtMs, POLL_EVERY_MS } from '@leeway/allocation';
import { accountIdOf } from '@leeway/harness/account-id';
import { type PollClaim, pollClaimSchema, type PollTurn } from '@leeway/protocol';
import { MessageBody } from '@nestjs/websockets';
import { SKEW_TOLERANCE_MS } from '../machines/clock-skew.js';
import { Clock } from '../platform/clock.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import type { AccountLookup } from './account-index.js';
import { AccountLedger } from './account-ledger.js';

const GRANTED: PollTurn = { granted: true, askAgainInMs: POLL_EVERY_MS };

/** Hands out turns, so that an account is read about every five minutes however many machines have it. */
@AgentGateway()
export class PollingGateway {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly clock: Clock,
  ) {}

  @AgentRequest('poll.claim')
  async claim(
    @MachineId() machineId: string,
    @MessageBody({ schema: pollClaimSchema }) { harness, identity, failures }: PollClaim,
  ): Promise<PollTurn> {
    const id = accountIdOf({ harness, identity, label: '' }, machineId);
    // A machine that has not reported the account may read it, and takes no turn from those that have.
    if (!this.ledger.profilesOn(machineId).some(({ accountId }) => accountId === id)) return GRANTED;

    const waitMs = (accounts: AccountLookup): number => {
      const { reading = null, poll = null } = accounts.get(id) ?? {};
      const nowMs = this.clock.nowMs();
      // What is dated in the future was noted while the hub's clock was fast, and must hold up no turn.
      const isPast = (atMs: number): boolean => atMs <= nowMs + SKEW_TOLERANCE_MS;
      const read = reading && isPast(Date.parse(reading.observedAt)) ? reading : null;
      return nextPollAtMs(read, poll && isPast(poll.lastAtMs) ? poll : null, failures) - nowMs;
    };
    let askAgainInMs = waitMs(this.ledger);
    if (askAgainInMs <= 0) {
      await this.ledger.writeInGroup((draft) => {
        askAgainInMs = waitMs(draft);
        if (askAgainInMs > 0) return;
        draft.change(id, ({ poll }) => ({ poll: { lastAtMs: draft.nowMs, unanswered: (poll?.unanswered ?? 0) + 1 } }));
      });
    }
    if (askAgainInMs <= 0) return GRANTED;
    const usage = this.ledger.get(id)?.reading ?? undefined;
    return { granted: false, askAgainInMs: Math.min(askAgainInMs, POLL_EVERY_MS), usage };
  }
}
