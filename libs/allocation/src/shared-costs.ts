import type { LearnedCost, Tally } from './cost.js';
import { sum } from './order.js';

/** What other accounts have shown counts as this many hours of an account's own evidence, at most. */
const MOST_BORROWED_HOURS = 3;

/** What several accounts have learned, as if of one weight-1 plan. */
export type SharedCost = Pick<LearnedCost, 'windows'>;

export function shareCosts(accounts: readonly { cost: LearnedCost; weight: number }[]): SharedCost {
  const tallies = accounts.flatMap(({ cost, weight }) =>
    cost.windows.map(({ kind, amount, hours }) => ({ kind, amount: amount * weight, hours })),
  );
  const kinds = new Set(tallies.filter(({ hours }) => hours > 0).map(({ kind }) => kind));
  const windows = [...kinds].map((kind) => {
    const total = (field: keyof Tally): number => sum(tallies.map((each) => (each.kind === kind ? each[field] : 0)));
    return { kind, amount: total('amount'), hours: total('hours') };
  });
  return { windows };
}

/** An account with little evidence of its own starts from its harness's other accounts, scaled to its plan. */
export function withSharedCost(cost: LearnedCost, shared: SharedCost, weight: number): LearnedCost {
  const borrowed = shared.windows.flatMap(({ kind, amount, hours }) => {
    const own = cost.windows.find((tally) => tally.kind === kind) ?? { amount: 0, hours: 0 };
    const hoursShort = Math.min(MOST_BORROWED_HOURS, hours) - own.hours;
    if (hoursShort <= 0) return [];
    const othersPerHour = (amount / weight - own.amount) / (hours - own.hours);
    return { kind, amount: own.amount + othersPerHour * hoursShort, hours: own.hours + hoursShort };
  });
  if (borrowed.length === 0) return cost;
  const kept = cost.windows.filter(({ kind }) => borrowed.every((tally) => tally.kind !== kind));
  return { ...cost, windows: [...kept, ...borrowed] };
}
