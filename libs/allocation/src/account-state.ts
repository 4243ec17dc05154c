import type { AccountPolicy, HarnessName, Reading, Settings } from '@leeway/protocol';
import type { Bench } from './benches.js';
import type { Booking } from './bookings.js';
import type { LearnedCost } from './cost.js';
import type { Trends } from './forecast/trend.js';

/** Everything that ranking and choice know about one account. */
export interface AccountState {
  id: string;
  harness: HarnessName;
  name: string;
  label: string;
  email: string | null;
  plan: string | null;
  machines: string[];
  /** A setting may name the account by the label of one of these. */
  profiles?: readonly { label: string }[];
  usable: boolean;
  /** Why it is not usable, or why its usage could not be read. */
  trouble: string | null;
  /** Why none of its machines can take work now. */
  outOfReach: { state: 'unheard' | 'draining'; words: string } | null;
  reading: Reading | null;
  hold: { reason: string | null } | null;
  policy: AccountPolicy;
  benches: readonly Bench[];
  seats: number;
  bookings: readonly Booking[];
  cost: LearnedCost;
  trends: Trends;
}

export type AllocationSettings = Pick<Settings, 'usage' | 'planWeights' | 'fleet' | 'roles'>;

export const DEFAULT_POLICY: AccountPolicy = { keepBackPercent: 0, folders: [], exclusive: false, allowOverage: false };

/** The plan's size beside its harness's base plan, or null when the plan is unreported or has no weight. */
export function knownWeight(
  { harness, plan }: Pick<AccountState, 'harness' | 'plan'>,
  { planWeights }: AllocationSettings,
): number | null {
  const weights = planWeights[harness];
  return plan !== null && Object.hasOwn(weights, plan) ? (weights[plan] ?? null) : null;
}

/** The account as its owner may use it. Keeping a share back also rules out overage, and that still holds. */
export function withKeptBack(account: AccountState): AccountState {
  const { policy } = account;
  return policy.keepBackPercent === 0
    ? account
    : { ...account, policy: { ...policy, keepBackPercent: 0, allowOverage: false } };
}
