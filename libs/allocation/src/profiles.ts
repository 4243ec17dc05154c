import type { ProfileReport, Usage } from '@leeway/protocol';
import { DEFAULT_SETTINGS } from '@leeway/protocol/default-settings';
import { type AccountState, type AllocationSettings, DEFAULT_POLICY } from './account-state.js';
import { NOTHING_LEARNED } from './cost.js';
import { defaultName, nameKey } from './names.js';
import { lowest } from './order.js';
import { usageOf } from './usage.js';

/** What makes profiles one account: the vendor's identity, or failing that the machine and label. */
export function accountKey(profile: Pick<ProfileReport, 'harness' | 'identity' | 'label'>, machine: string): string {
  const { harness, identity, label } = profile;
  return identity === null ? `${harness}@${machine}:${label}` : `${harness}:${identity}`;
}

/** An account is usable where any profile of it is, and only those profiles' troubles then matter. */
export function conditionOf(
  profiles: readonly Pick<ProfileReport, 'usable' | 'reason'>[],
): Pick<AccountState, 'usable' | 'trouble'> {
  const usable = profiles.some((profile) => profile.usable);
  return { usable, trouble: profiles.find((profile) => profile.usable === usable && profile.reason)?.reason ?? null };
}

export type LocalAccount = Omit<AccountState, 'profiles'> & { profiles: ProfileReport[] };

/** One machine's own profiles as accounts, with no hub and so no holds or bookings. */
export function localAccounts(profiles: readonly ProfileReport[], machine: string): LocalAccount[] {
  const accounts = new Map<string, LocalAccount>();
  const taken = new Map<string, { harness: string }>();
  for (const { harness, label, identity } of profiles) {
    const id = accountKey({ harness, label, identity }, machine);
    if (accounts.has(id)) continue;
    const own = profiles.filter((profile) => accountKey(profile, machine) === id);
    const readings = own.flatMap(({ usage }) => usage ?? []);
    const email = own.find((profile) => profile.email)?.email ?? null;
    const name = defaultName({ harness, label, email }, taken);
    taken.set(nameKey(name), { harness });
    accounts.set(id, {
      id,
      harness,
      name,
      label,
      email,
      plan: own.find(({ plan }) => plan)?.plan ?? null,
      machines: [machine],
      ...conditionOf(own),
      outOfReach: null,
      reading: lowest(readings, ({ observedAt }) => -Date.parse(observedAt)) ?? null,
      hold: null,
      policy: DEFAULT_POLICY,
      benches: [],
      seats: 0,
      bookings: [],
      cost: NOTHING_LEARNED,
      trends: {},
      profiles: own,
    });
  }
  return [...accounts.values()];
}

export function localUsage(
  profiles: readonly ProfileReport[],
  {
    machine,
    nowMs,
    model,
    settings = DEFAULT_SETTINGS,
  }: { machine: string; nowMs: number; model?: string; settings?: AllocationSettings },
): Usage {
  return usageOf(localAccounts(profiles, machine), settings, nowMs, model);
}
