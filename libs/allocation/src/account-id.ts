import { accountKey } from './profiles.js';
import { hash } from 'node:crypto';

/** The same on every hub and agent, and after every restore, without storing the vendor's own ids. */
export function accountIdOf(...profileOnMachine: Parameters<typeof accountKey>): string {
  return `account_${hash('sha256', accountKey(...profileOnMachine)).slice(0, 12)}`;
}
