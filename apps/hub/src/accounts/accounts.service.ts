import { withoutPace } from '@leeway/allocation';
import type { Account, AccountPolicyPatch, HoldRequest } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { posix } from 'node:path';
import { Refusal } from '../platform/refusal.js';
import { AccountLedger } from './account-ledger.js';
import { RankingService } from './ranking.service.js';
import type { AccountRecord } from './records.js';

/** The owner's say over an account. None of it moves a live seat. */
@Injectable()
export class AccountsService {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly ranking: RankingService,
  ) {}

  hold(idOrLabel: string, { reason }: HoldRequest): Promise<Account> {
    return this.change(idOrLabel, () => ({ hold: { reason: reason?.trim() || null } }));
  }

  release(idOrLabel: string): Promise<Account> {
    return this.change(idOrLabel, () => ({ hold: null }));
  }

  changePolicy(idOrLabel: string, patch: AccountPolicyPatch): Promise<Account> {
    return this.change(idOrLabel, ({ policy }) => ({
      policy: { ...policy, ...patch, folders: patch.folders?.map((folder) => posix.resolve(folder)) ?? policy.folders },
    }));
  }

  private async change(idOrLabel: string, patch: (account: AccountRecord) => Partial<AccountRecord>): Promise<Account> {
    const changedId = await this.ledger.write((draft) => {
      const { id } = this.ledger.find(idOrLabel);
      draft.change(id, patch);
      return id;
    });
    const account = withoutPace(await this.ranking.usage()).accounts.find(({ id }) => id === changedId);
    if (!account) throw new Refusal('not_found', `No linked machine has ${idOrLabel} any more.`);
    return account;
  }
}
