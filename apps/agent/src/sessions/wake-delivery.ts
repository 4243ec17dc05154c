import type { WakeDelivery as Delivery } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { Uplink } from '../uplink/uplink.js';
import { Sessions } from './sessions.js';

/** Pushes a wake into a Codex thread on this machine. */
@Injectable()
export class WakeDelivery {
  constructor(
    uplink: Uplink,
    private readonly accounts: AccountsService,
    private readonly sessions: Sessions,
  ) {
    uplink.handle('wake.deliver', async (delivery) => ({ failure: await this.push(delivery) }));
  }

  private async push({ sessionId, profileLabel, text }: Delivery): Promise<string | null> {
    const { codex } = this.accounts.harnesses;
    const profile = this.accounts.find('codex', profileLabel)?.profile;
    if (!profile || !codex.pushMessage) return `This machine has no Codex profile named ${profileLabel}.`;
    return codex.pushMessage(profile, this.sessions.threadOf(sessionId), `Leeway: ${text}`);
  }
}
