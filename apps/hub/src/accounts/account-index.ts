import { type AccountRecord, type ProfileRecord, type SeatRecord, without } from './records.js';

/** What can be asked of the fleet's accounts, whether committed or part-way through a write. */
export interface AccountLookup {
  get(id: string): AccountRecord | undefined;
  /** Accounts with no profile left too. */
  all(): AccountRecord[];
  profilesOn(machineId: string): ProfileRecord[];
  seat(id: string): SeatRecord | undefined;
}

/** Accounts by id, their profiles by machine and their seats by id. */
export class AccountIndex implements AccountLookup {
  private readonly accounts = new Map<string, AccountRecord>();
  private readonly profiles = new Map<string, Set<ProfileRecord>>();
  private readonly seats = new Map<string, SeatRecord>();

  static of(accounts: readonly AccountRecord[]): AccountIndex {
    const index = new AccountIndex();
    for (const account of accounts) index.keep(account);
    return index;
  }

  get(id: string): AccountRecord | undefined {
    return this.accounts.get(id);
  }

  all(): AccountRecord[] {
    return [...this.accounts.values()];
  }

  profilesOn(machineId: string): ProfileRecord[] {
    return [...(this.profiles.get(machineId) ?? [])];
  }

  seat(id: string): SeatRecord | undefined {
    return this.seats.get(id);
  }

  protected keep(account: AccountRecord): void {
    const before = this.accounts.get(account.id);
    this.accounts.set(account.id, account);
    for (const gone of without(before?.profiles, account.profiles)) this.profiles.get(gone.machineId)?.delete(gone);
    for (const added of without(account.profiles, before?.profiles)) {
      this.profiles.set(added.machineId, (this.profiles.get(added.machineId) ?? new Set<ProfileRecord>()).add(added));
    }
    for (const gone of without(before?.seats, account.seats)) {
      if (this.seats.get(gone.id) === gone) this.seats.delete(gone.id);
    }
    for (const added of without(account.seats, before?.seats)) this.seats.set(added.id, added);
  }
}
