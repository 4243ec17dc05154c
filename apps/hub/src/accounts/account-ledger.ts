import { accountsCalled, ambiguity } from '@leeway/allocation';
import { Database, takeLock, type Transaction } from '@leeway/database';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { Clock } from '../platform/clock.js';
import { HubConfig } from '../platform/hub-config.js';
import { Refusal } from '../platform/refusal.js';
import { Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { AccountIndex } from './account-index.js';
import { nameAccounts, UNNAMED } from './account-names.js';
import { type AccountChange, loadAccounts, storeAccounts } from './account-rows.js';
import { ACCOUNTS_CHANGED } from './account-signals.js';
import { Draft } from './draft.js';
import type { AccountRecord } from './records.js';

/**
 * Every account with its profiles and seats, in memory. Writes take one fleet-wide lock and are numbered, so a hub
 * catches up by loading the accounts whose revision is past its own, and no two hubs can book the same quota.
 */
@Injectable()
export class AccountLedger extends AccountIndex implements OnModuleInit {
  /** The last write that this hub has seen. */
  revision = 0;
  /** Writes queue here and not at the lock, where each would hold a connection. */
  private readonly writes = pLimit(1);
  private readonly reads = pLimit(1);
  private nextRead: Promise<void> | null = null;
  private nextGroup: { changes: ((draft: Draft) => void)[]; committed: Promise<void> } | null = null;

  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
    private readonly config: HubConfig,
    private readonly clock: Clock,
  ) {
    super();
    signals.onOtherHubs(ACCOUNTS_CHANGED, () => this.fresh());
    signals.on(SIGNALS_MISSED, () => this.fresh());
  }

  async onModuleInit(): Promise<void> {
    await this.catchUp(this.database);
    if (this.all().some(({ name, profiles }) => name === UNNAMED && profiles.length > 0))
      await this.write(nameAccounts);
  }

  /** Takes in whatever other hubs had committed when it was called. Callers share one query. */
  async fresh(): Promise<void> {
    if (!this.hasOtherWriters) return;
    this.nextRead ??= this.reads(() => {
      this.nextRead = null;
      return this.catchUp(this.database);
    });
    await this.nextRead;
  }

  /** An account that some machine has, or a refusal. */
  find(idOrName: string): AccountRecord {
    // An exclusive fence outlasts its account's last profile, so the owner must still be able to lift it.
    const present = this.all().filter(({ profiles, policy }) => profiles.length > 0 || policy.exclusive);
    const found = accountsCalled(present, idOrName);
    if (found.length > 1) throw new Refusal('ambiguous_account', ambiguity(idOrName, found).detail);
    if (found[0]) return found[0];
    throw new Refusal('not_found', `No account is called ${idOrName}. List them with: leeway accounts`);
  }

  /** One transaction. Never call it from inside another. */
  write<Answer>(work: (draft: Draft) => Answer | Promise<Answer>): Promise<Answer> {
    return this.writes(async () => {
      const { answer, changes, news } = await this.database.$transaction(async (tx) => {
        if (this.hasOtherWriters) {
          await takeLock(tx, 'accounts');
          await this.catchUp(tx);
        }
        const draft = new Draft(this, tx, this.clock.nowMs());
        return { answer: await work(draft), changes: await this.store(draft), news: draft.news };
      });
      this.adopt(changes.map(({ after }) => after));
      const accountIds = changes.filter(isVisible).map(({ after }) => after.id);
      if (accountIds.length > 0) this.signals.emit(ACCOUNTS_CHANGED, { accountIds });
      for (const tell of news) tell(this.signals);
      return answer;
    });
  }

  /** Shares a transaction with every other change that arrives before it begins. `change` must not refuse. */
  writeInGroup(change: (draft: Draft) => void): Promise<void> {
    if (!this.nextGroup) {
      const changes: ((draft: Draft) => void)[] = [];
      const close = (): void => {
        if (this.nextGroup?.changes === changes) this.nextGroup = null;
      };
      const committed = this.write((draft) => {
        close();
        for (const each of changes) each(draft);
      });
      this.nextGroup = { changes, committed: committed.finally(close) };
    }
    this.nextGroup.changes.push(change);
    return this.nextGroup.committed;
  }

  /** The embedded database has one hub, whose memory is never behind. */
  private get hasOtherWriters(): boolean {
    return this.config.redisUrl !== null;
  }

  private async store({ changed, tx }: Draft): Promise<AccountChange[]> {
    const revision = this.revision + 1;
    const changes = Array.from(changed.values(), (after) => ({
      before: this.get(after.id),
      after: { ...after, revision },
    }));
    if (changes.length > 0) await storeAccounts(tx, changes);
    return changes;
  }

  private async catchUp(tx: Transaction): Promise<void> {
    this.adopt(await loadAccounts(tx, this.revision));
  }

  private adopt(accounts: AccountRecord[]): void {
    for (const account of accounts) {
      if (account.revision > (this.get(account.id)?.revision ?? 0)) this.keep(account);
      this.revision = Math.max(this.revision, account.revision);
    }
  }
}

/** A poll turn or a renewed lease is not a change that anyone need hear of. */
function isVisible({ before, after }: AccountChange): boolean {
  const shown = ({ poll, cost, revision, seats, ...rest }: AccountRecord): unknown => ({
    ...rest,
    seats: new Set(seats.map(({ id }) => id)),
  });
  return !before || !isDeepStrictEqual(shown(before), shown(after));
}
