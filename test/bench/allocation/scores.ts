import { MINUTE_MS } from '@leeway/protocol/durations';
import { POLICIES } from './policies.js';
import { type Scenario, simulate } from './simulation.js';
import { pointsOf, WEEKS, workload } from './workload.js';

export const FLEETS = [
  [4, 1, 1, 0.2],
  [4, 4, 1, 1, 1],
  [1, 1, 1],
];

export const SEEDS = 20;

export interface Score {
  finishedPercent: number;
  cutOffPercent: number;
  medianWaitMinutes: number;
  p95WaitMinutes: number;
  expiredPercent: number;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function scenarios(weights: number[], load: number, firstSeed: number): Scenario[] {
  return Array.from({ length: SEEDS }, (_, index) => {
    const seed = firstSeed + index;
    return { weights, load, seed, jobs: workload(seed, load * 100 * sum(weights) * WEEKS) };
  });
}

/** One policy over all the seeds of a fleet and a demand, pooled. */
export function score(runs: Scenario[], policy: keyof typeof POLICIES): Score {
  const outcomes = runs.map((run) => simulate(run, POLICIES[policy]()));
  const jobs = runs.flatMap((run) => run.jobs);
  const waitsMs = Float64Array.from(outcomes.flatMap((outcome) => outcome.waitsMs)).sort();
  const waitMinutes = (quantile: number) => (waitsMs[Math.floor(quantile * waitsMs.length)] ?? 0) / MINUTE_MS;
  const total = (field: 'cutOff' | 'expiredPoints' | 'resetPoints') => sum(outcomes.map((outcome) => outcome[field]));
  return {
    finishedPercent: (100 * pointsOf(outcomes.flatMap(({ finished }) => finished))) / pointsOf(jobs),
    cutOffPercent: (100 * total('cutOff')) / jobs.length,
    medianWaitMinutes: waitMinutes(0.5),
    p95WaitMinutes: waitMinutes(0.95),
    expiredPercent: (100 * total('expiredPoints')) / total('resetPoints'),
  };
}
