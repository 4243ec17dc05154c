import { DAY_MS } from '@leeway/protocol/durations';
import { randomExponential } from 'd3-random';
import type { Plan } from './vendor.js';
import {
  END_MS,
  everydayJobs,
  type Job,
  REAL_POOL,
  seeded,
  sessionSizedJobs,
  START_MS,
  sum,
  WEEKS,
} from './workload.js';

export const FLEETS = [
  [4, 1, 1, 0.2],
  [4, 4, 1, 1, 1],
  [1, 1, 1],
];

/** What a scenario does that Leeway does not expect. */
export interface Surprises {
  /** Sessions hold 10% or 20% of a week, and plans are 0.7 or 1.4 times their stated weight. */
  wrongPrior?: boolean;
  /** A quarter of the demand is the owner's own, on the two largest accounts. Leeway sees only readings of it. */
  outsideUse?: boolean;
  /** Every account's week starts afresh without notice, on average every ten days. */
  earlyResets?: boolean;
}

const OUTSIDE_SHARE = 0.25;
const EARLY_RESET_EVERY_MS = 10 * DAY_MS;

export interface Scenario {
  plans: Plan[];
  jobs: Job[];
  outsideJobs: (Job & { account: number })[];
  /** Spare work takes these in turn, and starts again at the end. */
  backlog: Job[];
}

function plansFor(weights: number[], load: number, seed: number, sessionShare: number): Plan[] {
  const stagger = seeded(-seed)();
  return weights.map((weight, index) => {
    const weekRun = (stagger + index / weights.length) % 1;
    return { weight, weekPoints: 100 * weight, sessionShare, weekRun, startingUse: weekRun * load, earlyResetsMs: [] };
  });
}

function earlyResetTimes(random: () => number): number[] {
  const gapMs = randomExponential.source(random)(1 / EARLY_RESET_EVERY_MS);
  const times: number[] = [];
  for (let atMs = START_MS + gapMs(); atMs < END_MS; atMs += gapMs()) times.push(Math.round(atMs));
  return times;
}

export function everyday(weights: number[], load: number, seed: number, surprises: Surprises = {}): Scenario {
  const random = seeded(seed + 0.5);
  const wrongShare = seed % 2 === 0 ? 0.1 : 0.2;
  const plans = plansFor(weights, load, seed, surprises.wrongPrior ? wrongShare : 0.14).map((plan) => ({
    ...plan,
    weekPoints: plan.weekPoints * (surprises.wrongPrior ? (random() < 0.5 ? 0.7 : 1.4) : 1),
    earlyResetsMs: surprises.earlyResets ? earlyResetTimes(random) : [],
  }));
  const demand = load * WEEKS * sum(plans.map(({ weekPoints }) => weekPoints));
  const all = everydayJobs(seed, demand);
  const outside = new Set(all.filter(() => surprises.outsideUse && random() < OUTSIDE_SHARE));
  const firstShare = plans[0].weekPoints / (plans[0].weekPoints + plans[1].weekPoints);
  return {
    plans,
    jobs: all.filter((job) => !outside.has(job)),
    outsideJobs: [...outside].map((job) => ({ ...job, account: random() < firstShare ? 0 : 1 })),
    backlog: everydayJobs(seed + 0.25, demand),
  };
}

export function sessionSized(accounts: number, seed: number): Scenario {
  const plans = plansFor(Array<number>(accounts).fill(1), 5.4 / accounts, seed, REAL_POOL.sessionShare);
  return { plans, jobs: sessionSizedJobs(seed), outsideJobs: [], backlog: sessionSizedJobs(seed + 0.25) };
}
