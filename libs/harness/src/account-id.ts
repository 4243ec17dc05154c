import { accountKey } from '@leeway/allocation';
import { hash } from 'node:crypto';

/** The same on every hub and agent, and after every restore, without storing the vendor's own ids. */
export function accountIdOf(...profileOnMachine: Parameters<typeof accountKey>): string {
  return `account_${hash('sha256', accountKey(...profileOnMachine)).slice(0, 12)}`;
}

/** False if the profile does not say whose it is. With an identity, the machine is no part of an id. */
export function isAnotherAccount(profile: Parameters<typeof accountKey>[0], accountId: string): boolean {
  return profile.identity !== null && accountIdOf(profile, '') !== accountId;
}
