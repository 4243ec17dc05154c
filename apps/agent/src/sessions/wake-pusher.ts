import { HARNESS_NAMES, HARNESSES, type WakePush } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { Uplink } from '../uplink/uplink.js';
import { Sessions } from './sessions.js';

/** Pushes a wake into a session on this machine that runs no hook. */
@Injectable()
export class WakePusher {
  private readonly calls = new Set<{ sessionId: string }>();

  constructor(
    uplink: Uplink,
    private readonly accounts: AccountsService,
    private readonly sessions: Sessions,
  ) {
    uplink.handle('wake.deliver', async (delivery) =>
      this.isInCall(delivery.sessionId) ? { failure: null, inCall: true } : { failure: await this.push(delivery) },
    );
  }

  /** A tool's answer carries the wakes that came during its call. Queued too, each would cost the thread a turn. */
  deferDuringCall(sessionId: string, answered: AbortSignal): void {
    const call = { sessionId };
    if (!answered.aborted) this.calls.add(call);
    answered.addEventListener('abort', () => this.calls.delete(call));
  }

  private isInCall(sessionId: string): boolean {
    return [...this.calls].some((call) => call.sessionId === sessionId);
  }

  private async push({ sessionId, profileLabel, text }: WakePush): Promise<string | null> {
    // An agent that has restarted no longer knows the session, nor so its harness.
    const name = this.sessions.harnessOf(sessionId) ?? HARNESS_NAMES.find((each) => HARNESSES[each].wokenBy === 'push');
    const profile = name && this.accounts.find(name, profileLabel)?.profile;
    const thread = this.sessions.threadOf(sessionId);
    const pushed =
      profile && this.accounts.harnesses[profile.harness].pushMessage?.(profile, thread, `Leeway: ${text}`);
    return pushed ?? `This machine has no profile named ${profileLabel} that takes wakes.`;
  }
}
