import type { Settings } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { changesReach, MACHINE_CHANGED } from '../machines/machine-signals.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { AccountLedger } from './account-ledger.js';
import { ACCOUNTS_CHANGED } from './account-signals.js';

/** The settings that the ranking shows or depends on. */
const rankedBy = ({ planWeights, fleet, usage }: Settings): object => ({ planWeights, fleet, usage });

/** Tells subscribers that settings changed, and which accounts did. It ranks nothing: those who care will ask. */
@Injectable()
export class AccountNews {
  constructor(
    private readonly subscribers: Subscribers,
    ledger: AccountLedger,
    signals: Signals,
  ) {
    signals.on(ACCOUNTS_CHANGED, ({ accountIds }) => this.tell(accountIds));
    signals.on(SETTINGS_CHANGED, ({ before, settings, revision }) => {
      subscribers.tellAll('settings.updated', { revision });
      if (isDeepStrictEqual(rankedBy(before), rankedBy(settings))) return;
      this.tell(ledger.all().flatMap(({ id, profiles }) => (profiles[0] ? id : [])));
    });
    signals.on(MACHINE_CHANGED, ({ machineId, parts }) => {
      if (changesReach(parts)) this.tell(ledger.profilesOn(machineId).map(({ accountId }) => accountId));
    });
  }

  private tell(accountIds: string[]): void {
    if (accountIds.length > 0) this.subscribers.tellAll('accounts.updated', { accountIds: [...new Set(accountIds)] });
  }
}
