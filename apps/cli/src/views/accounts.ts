import type { Account } from '@leeway/protocol';
import { accountHeadline } from '@leeway/protocol/account-words';
import { HARNESSES } from '@leeway/protocol/harnesses';
import { type Screen, table } from '../terminal/layout.js';
import { counted, dotted } from '../terminal/words.js';

const MOST_MACHINES_NAMED = 3;

export function planWords(plan: string): string {
  return plan.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

export function machineWords({ machines }: Account): string {
  return machines.length > MOST_MACHINES_NAMED ? counted(machines.length, 'machine') : machines.join(', ');
}

export function meaningOf(account: Account, nowMs: number): string {
  // A 0.1.0 hub gives figures and no headline.
  const isUnsaid = account.eligible && account.headline.kind === 'unknown' && account.sparePerDay !== null;
  return isUnsaid ? '' : accountHeadline(account, nowMs);
}

export function accountsView(accounts: Account[], screen: Screen): string[] {
  if (accounts.length === 0) return ['No account has been found. To add one: leeway accounts add claude NAME'];
  const rows = accounts.map((account) => {
    const { name, harness, plan, email } = account;
    const kind = [HARNESSES[harness].title, plan && planWords(plan)].filter(Boolean).join(' ');
    return [name, kind, dotted(meaningOf(account, screen.nowMs), email, `on ${machineWords(account)}`)];
  });
  return table(rows, screen);
}
