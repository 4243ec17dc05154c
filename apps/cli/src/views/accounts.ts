import type { Account } from '@leeway/protocol';
import { headlineWords } from '@leeway/protocol/account-words';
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

/** What its pace means, unless something keeps it from working at all. */
export function meaningOf({ eligible, condition, headline, sparePerDay }: Account, nowMs: number): string {
  if (!eligible && !(condition.state === 'used-up' && headline.kind === 'used-up'))
    return condition.label.toLowerCase();
  // A 0.1.0 hub gives figures and no headline.
  return headline.kind === 'unknown' && sparePerDay !== null ? '' : headlineWords(headline, nowMs);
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
