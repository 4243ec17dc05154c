import { MINUTE_MS } from '@leeway/protocol/durations';
import type { Kind } from './account.js';
import type { Scenario } from './scenarios.js';
import { type Policies, simulate } from './simulation.js';
import type { EndedWeek } from './vendor.js';
import { pointsOf, sum } from './workload.js';

export interface Score {
  finishedPercent: number;
  /** Of the jobs of each kind. NaN where there were none. */
  cutOffPercent: Record<Kind, number>;
  medianWaitMinutes: number;
  p95WaitMinutes: number;
  /** Of the weeks that ran to their reset, and of those that the vendor ended early. */
  expiredPercent: number;
  lostEarlyPercent: number;
}

function unusedPercent(weeks: EndedWeek[]): number {
  return (100 * sum(weeks.map(({ unusedPoints }) => unusedPoints))) / sum(weeks.map(({ points }) => points));
}

/** One policy over all the seeds of a scenario, pooled. */
export function score(runs: Scenario[], policies: () => Policies): Score {
  const outcomes = runs.map((run) => simulate(run, policies()));
  const waitsMs = Float64Array.from(outcomes.flatMap((outcome) => outcome.waitsMs)).sort();
  const waitMinutes = (quantile: number) => (waitsMs[Math.floor(quantile * waitsMs.length)] ?? 0) / MINUTE_MS;
  const finished = (kind: Kind) => outcomes.flatMap(({ tallies }) => tallies[kind].finished);
  const cutOffPercent = (kind: Kind) => {
    const cutOff = sum(outcomes.map(({ tallies }) => tallies[kind].cutOff));
    return (100 * cutOff) / (cutOff + finished(kind).length);
  };
  const weeks = outcomes.flatMap((outcome) => outcome.weeks);
  return {
    finishedPercent: (100 * pointsOf(finished('work'))) / pointsOf(runs.flatMap(({ jobs }) => jobs)),
    cutOffPercent: { work: cutOffPercent('work'), outside: cutOffPercent('outside'), spare: cutOffPercent('spare') },
    medianWaitMinutes: waitMinutes(0.5),
    p95WaitMinutes: waitMinutes(0.95),
    expiredPercent: unusedPercent(weeks.filter(({ wasEarly }) => !wasEarly)),
    lostEarlyPercent: unusedPercent(weeks.filter(({ wasEarly }) => wasEarly)),
  };
}
