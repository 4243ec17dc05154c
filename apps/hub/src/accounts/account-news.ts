import { Injectable } from '@nestjs/common';
import { MACHINE_CHANGED, type MachinePart } from '../machines/machine-signals.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { AccountLedger } from './account-ledger.js';
import { ACCOUNTS_CHANGED } from './account-signals.js';
import { RankingService } from './ranking.service.js';

const changesReach = (parts: MachinePart[]): boolean => parts.includes('status') || parts.includes('draining');

/** Tells subscribers which accounts changed. It ranks nothing: those who care will ask. */
@Injectable()
export class AccountNews {
  constructor(
    private readonly subscribers: Subscribers,
    ledger: AccountLedger,
    ranking: RankingService,
    signals: Signals,
  ) {
    signals.onAnyHub(SETTINGS_CHANGED, () => ranking.forget());
    signals.onAnyHub(MACHINE_CHANGED, ({ parts }) => {
      if (changesReach(parts)) ranking.forget();
    });

    signals.on(ACCOUNTS_CHANGED, ({ accountIds }) => this.tell(accountIds));
    signals.on(SETTINGS_CHANGED, () => this.tell(ledger.all().flatMap(({ id, profiles }) => (profiles[0] ? id : []))));
    signals.on(MACHINE_CHANGED, ({ machineId, parts }) => {
      if (changesReach(parts)) this.tell(ledger.profilesOn(machineId).map(({ accountId }) => accountId));
    });
  }

  private tell(accountIds: string[]): void {
    if (accountIds.length > 0) this.subscribers.tellAll('accounts.updated', { accountIds: [...new Set(accountIds)] });
  }
}
