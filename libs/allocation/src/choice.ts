import type { HarnessName } from '@leeway/protocol';
import type { AllocationSettings } from './account-state.js';
import { fitWords } from './fit.js';
import type { Obstacle } from './obstacles.js';
import { byKeys } from './order.js';
import { reasonFor } from './reasons.js';
import { busyHarnesses } from './spare-work/busy.js';
import type { Standing } from './standing.js';
import { GRADES, judge, type Verdict } from './verdicts.js';
import type { Want } from './want.js';
import { isWeekly } from './windows.js';

export interface ChoiceContext {
  settings: AllocationSettings;
  nowMs: number;
  /** Set when the standings are not the whole fleet's: "on laptop". */
  scope?: string;
  /** What rules an account out for this work alone, such as a fence. */
  objection?: (standing: Standing) => Obstacle | null;
}

/** The verdict on every account that the want could mean, the one to take first. */
export interface Choice {
  want: Want;
  verdicts: Verdict[];
  scope?: string;
  /** The harness that was preferred and passed over, and why. */
  detour: string | null;
}

const bestFirst = byKeys((verdict: Verdict) => [
  GRADES.indexOf(verdict.grade),
  verdict.grade === 'tight' ? -verdict.fit.margin : 0,
  verdict.standing.rank ?? Infinity,
]);

function runsOutOfAWeek({ standing }: Verdict): boolean {
  return standing.windows.some((window) => window.model === null && isWeekly(window) && window.runsOutAtMs !== null);
}

/** Weights mean nothing across harnesses, so harnesses are compared only by how their best account is doing. */
function harnessOrder(best: readonly Verdict[], preferred: HarnessName): HarnessName[] {
  const order = byKeys((verdict: Verdict) => [
    verdict.grade === 'ruled-out',
    verdict.grade === 'overage',
    runsOutOfAWeek(verdict),
    verdict.standing.account.harness !== preferred,
  ]);
  return best.toSorted(order).map(({ standing }) => standing.account.harness);
}

export function choose(standings: readonly Standing[], want: Want, context: ChoiceContext): Choice {
  const { preferredHarness } = context.settings.fleet;
  const busy = busyHarnesses(want.spare ? standings : []);
  const verdicts = standings
    .filter(({ account }) => (want.named ? account.id === want.named.accountId : true))
    .filter(({ account }) => account.harness === (want.harness ?? account.harness))
    .map((standing): Verdict => {
      const objection = standing.obstacle?.kind === 'held' ? null : context.objection?.(standing);
      if (objection) return { standing, grade: 'ruled-out', obstacle: objection };
      return judge(standing, want, context.nowMs, busy.has(standing.account.harness));
    })
    .sort(bestFirst);

  const harnessOf = ({ standing }: Verdict): HarnessName => standing.account.harness;
  const best = [...new Map(verdicts.toReversed().map((verdict) => [harnessOf(verdict), verdict])).values()];
  const harnesses = harnessOrder(best, preferredHarness);
  verdicts.sort(byKeys((verdict) => [verdict.grade === 'ruled-out', harnesses.indexOf(harnessOf(verdict))]));

  const passedOver = best.find(
    (verdict) => harnessOf(verdict) === preferredHarness && harnesses[0] !== preferredHarness,
  );
  return { want, verdicts, scope: context.scope, detour: passedOver ? detourWords(passedOver) : null };
}

function detourWords({ grade, standing: { account } }: Verdict): string {
  return grade === 'ruled-out' || grade === 'overage'
    ? `no ${account.harness} account has room`
    : `${account.harness}'s best account, ${account.name}, is on pace to run out of its week`;
}

/** What speaks against an account, if anything. */
function drawback(verdict: Verdict): string | null {
  switch (verdict.grade) {
    case 'ruled-out':
      return verdict.obstacle.words;
    case 'tight':
      return `little room: ${fitWords(verdict.fit, verdict.standing)}`;
    case 'overage':
      return `would use paid overage: ${fitWords(verdict.fit, verdict.standing)}`;
    default:
      return null;
  }
}

/** Why the work would go to this account, or why it cannot. */
export function explain({ want, verdicts, scope, detour }: Choice, verdict: Verdict, nowMs: number): string {
  if (verdict.grade === 'ruled-out') return verdict.obstacle.words;
  const { account, rank } = verdict.standing;
  const ranking = scope ? `${account.harness} ${scope}` : account.harness;
  const basis = want.named ? `named by ${want.named.by}` : `rank ${rank ?? ''} for ${ranking}`;
  const clauses = [`${basis}, ${reasonFor(verdict.standing, nowMs)}`, drawback(verdict)];
  if (want.spare) clauses.push('as spare work, on quota that would otherwise go unused');

  const top = verdicts.find(({ standing }) => standing.rank === 1 && standing.account.harness === account.harness);
  const against = top && top !== verdict ? drawback(top) : null;
  if (top && against) clauses.push(`passed over rank 1, ${top.standing.account.name} (${against})`);
  if (account.harness === verdicts[0]?.standing.account.harness) clauses.push(detour);
  return clauses.filter((words) => words !== null).join('; ');
}
