import type { Account, Round, WorkerAccounts } from '@leeway/protocol';

type FromAnyHub = Omit<Account, 'name' | 'headline' | 'condition'> & Partial<Account>;

const READY = { state: 'ready', label: 'Ready', tone: 'good' } as const;
const NOT_ELIGIBLE = { state: 'unusable', label: 'Not eligible', tone: 'warning' } as const;

/** A 0.1.0 hub gives an account no name, headline or condition. */
export function named<Each extends FromAnyHub>(account: Each): Each & Account {
  const { name = account.label, runsOutAt: at } = account;
  const condition = account.condition ?? (account.eligible ? READY : NOT_ELIGIBLE);
  return {
    ...account,
    name,
    condition,
    headline: account.headline ?? (at ? { kind: 'runs-out', at } : { kind: 'unknown' }),
  };
}

export function allNamed<Ranking extends WorkerAccounts>(ranking: Ranking): Ranking {
  return { ...ranking, accounts: ranking.accounts.map(named) };
}

/** Nor does its round say what needs attention, or list stopped and skipped tasks. */
export function wholeRound(round: Round): Round {
  const none = { attention: [], stopped: [], skipped: [] };
  return { ...none, ...round, totals: { ...{ stopped: 0, skipped: 0 }, ...round.totals } };
}
