import type { AccountState, PollTurns } from '@leeway/allocation';
import type { Rows } from '@leeway/database';
import type { AccountChoice, HarnessName, Hire } from '@leeway/protocol';

export type ProfileRecord = Readonly<Omit<Rows.Profile, 'harness'> & { harness: HarnessName }>;

export type SeatRecord = Readonly<Omit<Rows.Seat, 'kind' | 'choice'> & { kind: Hire['kind']; choice: AccountChoice }>;

type StoredState =
  | 'id'
  | 'harness'
  | 'name'
  | 'label'
  | 'email'
  | 'plan'
  | 'reading'
  | 'hold'
  | 'policy'
  | 'benches'
  | 'cost'
  | 'trends';

/** An account as it is stored. A change makes a new record, so an unchanged part keeps its identity. */
export interface AccountRecord extends Readonly<Pick<AccountState, StoredState>> {
  readonly poll: PollTurns | null;
  readonly revision: number;
  readonly profiles: readonly ProfileRecord[];
  /** Leases that have run out stay here until they are swept. */
  readonly seats: readonly SeatRecord[];
}

export function profileKey({ harness, label }: Pick<ProfileRecord, 'harness' | 'label'>): string {
  return `${harness}:${label}`;
}

export function isLive({ expiresAt }: SeatRecord, nowMs: number): boolean {
  return expiresAt === null || expiresAt.getTime() > nowMs;
}

/** The seats that book quota. A lead's own session is mostly idle, and its use shows in the account's pace. */
export function workingSeats({ seats }: AccountRecord, nowMs: number): SeatRecord[] {
  return seats.filter((seat) => seat.kind !== 'session' && isLive(seat, nowMs));
}

/** The items of `these` that are not, by identity, among `those`. */
export function without<Item>(these: readonly Item[] = [], those: readonly Item[] = []): Item[] {
  if (these === those) return [];
  const known = new Set(those);
  return these.filter((item) => !known.has(item));
}
