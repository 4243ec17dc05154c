import { Database } from '@leeway/database';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { ACCOUNTS_CHANGED, SEAT_OPENED } from '../accounts/account-signals.js';
import { Batcher } from '../history/batcher.js';
import { History } from '../history/history.service.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED } from '../settings/settings.service.js';
import { STANDING_RISK } from './risks.service.js';
import { RunOutWarnings } from './run-out-warnings.js';
import { SignOutWarnings } from './sign-out-warnings.js';

/** Decides when an account is checked for warnings. Checking twice is harmless. */
@Injectable()
export class WarningChecks implements OnModuleDestroy {
  private readonly accounts = new Batcher<string>((accountIds) => this.check(accountIds));
  private readonly newlySeated = new Batcher<string>((leadIds) => this.checkUnheardBy(leadIds));

  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly history: History,
    private readonly runOuts: RunOutWarnings,
    private readonly signOuts: SignOutWarnings,
    signals: Signals,
  ) {
    signals.on(ACCOUNTS_CHANGED, ({ accountIds }) => this.accounts.soon(accountIds));
    signals.on(SEAT_OPENED, ({ leadId }) => this.newlySeated.soon(leadId ? [leadId] : []));
    signals.on(SETTINGS_CHANGED, () => this.accounts.soon(this.everyAccountId()));
  }

  async onModuleDestroy(): Promise<void> {
    await this.newlySeated.close();
    await this.accounts.close();
  }

  /** Resolves once every wake that is due has been stored. */
  async checkFleet(): Promise<void> {
    await this.ledger.fresh();
    await this.history.catchUp();
    await this.accounts.now(this.everyAccountId());
  }

  /** Resolves once what has already changed has been checked. */
  settle(): Promise<void> {
    return this.accounts.now();
  }

  private async check(accountIds: string[]): Promise<void> {
    await this.ledger.fresh();
    await this.history.flush();
    await this.runOuts.check(accountIds);
    await this.signOuts.check(accountIds);
  }

  /** The seat's own account is checked anyway, since it changed. */
  private async checkUnheardBy(leadIds: string[]): Promise<void> {
    const unheard = await this.database.notice.groupBy({
      by: ['accountId'],
      where: { ...STANDING_RISK, OR: leadIds.map((leadId) => ({ wakes: { none: { leadId } } })) },
    });
    await this.accounts.now(unheard.flatMap(({ accountId }) => accountId ?? []));
  }

  private everyAccountId(): string[] {
    return this.ledger.all().map(({ id }) => id);
  }
}
