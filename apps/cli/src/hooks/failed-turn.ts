import { boundsModel } from '@leeway/allocation';
import type { HubClient } from '@leeway/client';
import type { Account } from '@leeway/protocol';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';

/** Longer than the time between two readings of an account that can be read. */
const WITHOUT_READING_MS = 20 * MINUTE_MS;

export interface FailedTurn {
  atMs: number;
  inARow: number;
  model: string | null;
}

export async function mayTryAgain(failure: FailedTurn, hub: HubClient): Promise<boolean> {
  const [{ hires }, { accounts }] = await Promise.all([hub.hires(), hub.workerAccounts()]);
  // A session that `leeway launch` started sits on a hire.
  const seat = hires.find(({ kind }) => kind === 'session') ?? hires.find(({ kind }) => kind === 'hire');
  const account = accounts.find(({ id }) => id === seat?.accountChoice.accountId);
  return couldSucceed(failure, account?.usage ?? null, Date.now());
}

/** A turn is worth starting once a newer reading shows room. The pause grows, for a cause that no reading shows. */
export function couldSucceed({ atMs, inARow, model }: FailedTurn, usage: Account['usage'], nowMs: number): boolean {
  const sinceMs = nowMs - atMs;
  if (sinceMs < Math.min(HOUR_MS, (2 ** (inARow - 1) - 1) * MINUTE_MS)) return false;
  if (!usage) return sinceMs >= WITHOUT_READING_MS;
  const isFull = usage.windows.some((window) => boundsModel(window.model, model) && (window.usedPercent ?? 0) >= 100);
  if (isFull && !usage.paidOverage) return false;
  // An age is in whole seconds.
  return (usage.ageSeconds + 1) * SECOND_MS <= sinceMs || sinceMs >= WITHOUT_READING_MS;
}
