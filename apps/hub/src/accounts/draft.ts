import type { Transaction } from '@leeway/database';
import type { Signal, Signals } from '../platform/signals.js';
import type { AccountLookup } from './account-index.js';
import type { AccountRecord, ProfileRecord, SeatRecord } from './records.js';

/** The accounts as one write sees them: what is committed, under the changes made so far. */
export class Draft implements AccountLookup {
  readonly changed = new Map<string, AccountRecord>();
  readonly news: ((signals: Signals) => void)[] = [];
  private readonly machineProfiles = new Map<string, ProfileRecord[]>();
  /** Null for a seat that this write ended. */
  private readonly seats = new Map<string, SeatRecord | null>();

  constructor(
    private readonly committed: AccountLookup,
    readonly tx: Transaction,
    readonly nowMs: number,
  ) {}

  get(id: string): AccountRecord | undefined {
    return this.changed.get(id) ?? this.committed.get(id);
  }

  all(): AccountRecord[] {
    return [...this.committed.all().filter(({ id }) => !this.changed.has(id)), ...this.changed.values()];
  }

  profilesOn(machineId: string): ProfileRecord[] {
    return this.machineProfiles.get(machineId) ?? this.committed.profilesOn(machineId);
  }

  seat(id: string): SeatRecord | undefined {
    return (this.seats.has(id) ? this.seats.get(id) : this.committed.seat(id)) ?? undefined;
  }

  add(account: AccountRecord): void {
    this.changed.set(account.id, account);
  }

  change(id: string, patch: (account: AccountRecord) => Partial<AccountRecord>): void {
    const account = this.get(id);
    if (account) this.changed.set(id, { ...account, ...patch(account) });
  }

  addProfile(profile: ProfileRecord): void {
    this.machineProfiles.set(profile.machineId, [...this.profilesOn(profile.machineId), profile]);
    this.change(profile.accountId, ({ profiles }) => ({ profiles: [...profiles, profile] }));
  }

  removeProfile(profile: ProfileRecord): void {
    const isOther = (other: ProfileRecord): boolean => other !== profile;
    this.machineProfiles.set(profile.machineId, this.profilesOn(profile.machineId).filter(isOther));
    this.change(profile.accountId, ({ profiles }) => ({ profiles: profiles.filter(isOther) }));
  }

  /** Replaces any seat of the same id. */
  putSeat(seat: SeatRecord): void {
    this.removeSeat(seat.id);
    this.seats.set(seat.id, seat);
    this.change(seat.accountId, ({ seats }) => ({ seats: [...seats, seat] }));
  }

  removeSeat(id: string): void {
    const seat = this.seat(id);
    if (!seat) return;
    this.seats.set(id, null);
    this.change(seat.accountId, ({ seats }) => ({ seats: seats.filter((other) => other.id !== id) }));
  }

  /** Sent once the write has committed. */
  signal<Payload>(signal: Signal<Payload>, payload: Payload): void {
    this.news.push((signals) => signals.emit(signal, payload));
  }
}
