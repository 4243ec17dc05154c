import { HARNESS_NAMES, HARNESSES, type PacedAccount } from '@leeway/protocol';
import { quoted } from './quoted.js';
import type { CycleRisk } from './risk.js';

const CANDIDATES_PER_HARNESS = 10;

/** The best-ranked accounts that any hire may use, best first. */
export function candidatesIn(accounts: readonly PacedAccount[]): PacedAccount[] {
  const open = accounts
    .filter(({ rank, policy }) => rank !== null && policy.folders.length === 0)
    .sort((one, other) => (one.rank ?? 0) - (other.rank ?? 0));
  return HARNESS_NAMES.flatMap((name) =>
    open.filter(({ harness }) => harness === name).slice(0, CANDIDATES_PER_HARNESS),
  );
}

export interface Alternatives {
  candidates: readonly PacedAccount[];
  /** The candidates' own risks, which may rest on a burn that the ranking does not see. */
  risks: readonly CycleRisk[];
}

/** Where work should go instead of the account at risk. */
export function nextHiresWords({ account: { harness, policy }, cycle }: CycleRisk, alternatives: Alternatives): string {
  if (policy.exclusive)
    return 'Its folders are exclusive, so their work goes only to accounts that are fenced to them.';
  const bounds = (model: string | null | undefined): boolean => model == null || model === cycle.model;
  const isRunningOut = ({ id, usage }: PacedAccount): boolean =>
    usage?.windows.some(({ model, pace }) => bounds(model) && pace.runsOutAt !== null) === true ||
    alternatives.risks.some((risk) => risk.cycle.accountId === id && bounds(risk.cycle.model));
  const named = (account: PacedAccount): string =>
    quoted(account.name) + (account.sparePerDay === null ? ' (usage unknown)' : '');

  const name = HARNESSES[harness].title;
  const others = alternatives.candidates.filter(({ id }) => id !== cycle.accountId);
  const sameHarness = others.filter((account) => account.harness === harness);
  const safe = sameHarness.find((account) => !isRunningOut(account));
  if (safe) return `The next ${name} hires should go to ${named(safe)}.`;

  const [best] = sameHarness;
  const shortage = best
    ? `The best other ${name} account, ${named(best)}, is itself on pace to run out.`
    : `No other ${name} account can take hires.`;
  const elsewhere = others.find((account) => !isRunningOut(account));
  if (!elsewhere) return shortage;
  return `${shortage} The next hires should go to ${HARNESSES[elsewhere.harness].title} account ${named(elsewhere)}.`;
}
