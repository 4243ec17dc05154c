import type { Account } from '@leeway/protocol';
import { Pause, Play } from 'lucide-react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { showToast } from '../ui/toasts.js';
import { accountWords } from '../words.js';

export function accountName({ harness, name }: Pick<Account, 'harness' | 'name'>): string {
  return accountWords({ harness, account: name });
}

export async function hold(account: Account, reason?: string): Promise<void> {
  await hub.hold(account.id, { reason });
  showToast('good', `${accountName(account)} is held. It takes no new hires.`);
  await refresh('accounts', 'round');
}

async function release(account: Account): Promise<void> {
  await hub.release(account.id);
  showToast('good', `${accountName(account)} is released.`);
  await refresh('accounts', 'round');
}

export function holdOrRelease(account: Account): Action {
  const subject = accountName(account);
  return account.held
    ? { label: 'Release', subject, icon: Play, run: () => release(account) }
    : { label: 'Hold', subject, icon: Pause, run: () => hold(account) };
}
