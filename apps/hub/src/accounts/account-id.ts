import { accountKey } from '@leeway/allocation';
import { hash } from 'node:crypto';

/** The same on every hub and after every restore, without storing the vendor's own ids. */
export function accountIdOf(...profileOnMachine: Parameters<typeof accountKey>): string {
  return `account_${hash('sha256', accountKey(...profileOnMachine)).slice(0, 12)}`;
}
