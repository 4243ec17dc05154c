import { withoutPace } from '@leeway/allocation';
import type { Account, AccountPolicyPatch, HoldRequest } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { posix } from 'node:path';
import { Agents } from '../machines/agents.gateway.js';
import { invalidField, Refusal } from '../platform/refusal.js';
import { AccountLedger } from './account-ledger.js';
import { rename } from './account-names.js';
import type { Draft } from './draft.js';
import { RankingService } from './ranking.service.js';
import type { AccountRecord } from './records.js';

/** The owner's say over an account. None of it moves a live seat. */
@Injectable()
export class AccountsService {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly ranking: RankingService,
    private readonly agents: Agents,
  ) {}

  rename(idOrName: string, name: string): Promise<Account> {
    return this.write(idOrName, (draft, id) => rename(draft, id, name));
  }

  hold(idOrName: string, { reason }: HoldRequest): Promise<Account> {
    return this.change(idOrName, () => ({ hold: { reason: reason?.trim() || null } }));
  }

  release(idOrName: string): Promise<Account> {
    return this.change(idOrName, () => ({ hold: null }));
  }

  changePolicy(idOrName: string, patch: AccountPolicyPatch): Promise<Account> {
    return this.change(idOrName, ({ policy }) => {
      const folders = patch.folders?.map((folder) => posix.resolve(folder)) ?? policy.folders;
      if (patch.exclusive && folders.length === 0) throw invalidField('exclusive', 'needs at least one folder');
      const exclusive = folders.length > 0 && (patch.exclusive ?? policy.exclusive);
      return { policy: { ...policy, ...patch, folders, exclusive } };
    });
  }

  private change(idOrName: string, patch: (account: AccountRecord) => Partial<AccountRecord>): Promise<Account> {
    return this.write(idOrName, (draft, id) => draft.change(id, patch));
  }

  private async write(idOrName: string, edit: (draft: Draft, id: string) => void): Promise<Account> {
    const changedId = await this.ledger.write((draft) => {
      const { id } = this.ledger.find(idOrName);
      edit(draft, id);
      return id;
    });
    // A fence must hold on a machine that loses the hub a moment from now.
    this.agents.hintAll('view.changed');
    const record = this.ledger.get(changedId);
    const usage = record?.profiles.length === 0 ? this.ranking.absent(record) : await this.ranking.usage();
    const account = withoutPace(usage).accounts.find(({ id }) => id === changedId);
    if (!account) throw new Refusal('not_found', `No linked machine has ${idOrName} any more.`);
    return account;
  }
}
