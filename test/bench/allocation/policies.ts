import { type AccountState, choose, lowest, rankAccounts, type Standing, type Want } from '@leeway/allocation';
import { DEFAULT_SETTINGS as settings } from '@leeway/protocol/default-settings';

/** Picks an account for the hire at the head of the line, or none to make it wait. */
export type Policy = (accounts: AccountState[], nowMs: number) => AccountState | undefined;

/** Blind to work in flight, in the bare formula's order. Like Leeway, these avoid an account that has hit a limit. */
function eligible(accounts: AccountState[], nowMs: number) {
  const unbooked = accounts.map((account) => ({ ...account, bookings: [] }));
  return rankAccounts(unbooked, settings, nowMs).filter(({ rank }) => rank !== null);
}

function roundRobin(): Policy {
  const lastTurn = new Map<string, number>();
  let turn = 0;
  return (accounts, nowMs) => {
    const next = lowest(eligible(accounts, nowMs), ({ account }) => lastTurn.get(account.id) ?? 0)?.account;
    if (next) lastTurn.set(next.id, ++turn);
    return next;
  };
}

const fullestPercent = ({ windows }: Standing) => Math.max(...windows.map(({ usedPercent }) => usedPercent ?? 0));

const mostHeadroom =
  (stopsAtPercent: number): Policy =>
  (accounts, nowMs) => {
    const open = eligible(accounts, nowMs).filter((standing) => fullestPercent(standing) < stopsAtPercent);
    return lowest(open, fullestPercent)?.account;
  };

const bareFormula: Policy = (accounts, nowMs) => eligible(accounts, nowMs)[0]?.account;

export const leeway =
  (want: Want): Policy =>
  (accounts, nowMs) => {
    const [best] = choose(rankAccounts(accounts, settings, nowMs), want, { settings, nowMs }).verdicts;
    return best?.grade === 'ruled-out' ? undefined : best?.standing.account;
  };

export const POLICIES = {
  'round-robin': roundRobin,
  'most headroom': () => mostHeadroom(100),
  'stop at 80%': () => mostHeadroom(80),
  'bare formula': () => bareFormula,
  'Leeway, tasks': () => leeway({ canWait: true }),
  // A plain hire does not wait for a margin. One that is refused asks again.
  'Leeway, hires': () => leeway({ canWait: false }),
} satisfies Record<string, () => Policy>;
