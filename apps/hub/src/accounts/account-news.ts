import { Injectable, type OnModuleInit } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { MACHINE_CHANGED, type MachinePart } from '../machines/machine-signals.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED, SettingsService } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { AccountLedger } from './account-ledger.js';
import { ACCOUNTS_CHANGED } from './account-signals.js';
import { RankingService } from './ranking.service.js';

const changesReach = (parts: MachinePart[]): boolean => parts.includes('status') || parts.includes('draining');

/** Tells subscribers which accounts changed. It ranks nothing: those who care will ask. */
@Injectable()
export class AccountNews implements OnModuleInit {
  private shownSettings: unknown;

  constructor(
    private readonly subscribers: Subscribers,
    private readonly settings: SettingsService,
    ledger: AccountLedger,
    ranking: RankingService,
    signals: Signals,
  ) {
    signals.onAnyHub(SETTINGS_CHANGED, () => ranking.forget());
    signals.onAnyHub(MACHINE_CHANGED, ({ parts }) => {
      if (changesReach(parts)) ranking.forget();
    });

    signals.on(ACCOUNTS_CHANGED, ({ accountIds }) => this.tell(accountIds));
    signals.onOtherHubs(SETTINGS_CHANGED, () => this.noteSettings());
    signals.on(SETTINGS_CHANGED, () => {
      if (this.noteSettings()) this.tell(ledger.all().flatMap(({ id, profiles }) => (profiles[0] ? id : [])));
    });
    signals.on(MACHINE_CHANGED, ({ machineId, parts }) => {
      if (changesReach(parts)) this.tell(ledger.profilesOn(machineId).map(({ accountId }) => accountId));
    });
  }

  onModuleInit(): void {
    this.noteSettings();
  }

  /** Whether the settings that the ranking shows or depends on have changed. */
  private noteSettings(): boolean {
    const before = this.shownSettings;
    const { planWeights, fleet, usage } = this.settings.current;
    this.shownSettings = { planWeights, fleet, usage };
    return !isDeepStrictEqual(before, this.shownSettings);
  }

  private tell(accountIds: string[]): void {
    if (accountIds.length > 0) this.subscribers.tellAll('accounts.updated', { accountIds: [...new Set(accountIds)] });
  }
}
