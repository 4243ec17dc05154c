// Usage: npm run bench:allocation [-- FIRST_SEED]
import { POLICIES } from './policies.js';
import { FLEETS, scenarios, type Score, score, SEEDS } from './scores.js';
import { WEEKS } from './workload.js';

const LOADS = [0.5, 0.7, 0.9];
const TARGET_LOAD = 0.7;

const TARGETS: Record<string, (leeway: Score, bare: Score) => boolean> = {
  "at most a quarter of the bare formula's cut-offs": (leeway, bare) => leeway.cutOffPercent <= bare.cutOffPercent / 4,
  'more work finished': (leeway, bare) => leeway.finishedPercent > bare.finishedPercent,
  'no added wait for the median task': (leeway, bare) => leeway.medianWaitMinutes <= bare.medianWaitMinutes,
  'a 95th-percentile wait under an hour': (leeway) => leeway.p95WaitMinutes < 60,
};

function printRow([first = '', ...rest]: string[]) {
  console.log(first.padEnd(16) + rest.map((cell) => cell.padStart(13)).join(''));
}

function printScore(policy: string, result: Score) {
  printRow([
    policy,
    `${result.finishedPercent.toFixed(1)}%`,
    `${result.cutOffPercent.toFixed(2)}%`,
    `${result.medianWaitMinutes} min`,
    `${result.p95WaitMinutes} min`,
    `${result.expiredPercent.toFixed(1)}%`,
  ]);
}

function checkTargets(leeway: Score, bare: Score) {
  console.log(`Leeway has ${(leeway.cutOffPercent / bare.cutOffPercent).toFixed(3)} of the bare formula's cut-offs.`);
  for (const [target, holds] of Object.entries(TARGETS)) {
    if (!holds(leeway, bare)) process.exitCode = 1;
    console.log(`  ${holds(leeway, bare) ? 'met   ' : 'MISSED'} ${target}`);
  }
}

const firstSeed = Number(process.argv[2] ?? 1);
if (!Number.isInteger(firstSeed) || firstSeed < 1) throw new Error('The first seed must be a whole number from 1.');
console.log(`Seeds ${firstSeed} to ${firstSeed + SEEDS - 1}, ${WEEKS} simulated weeks each.`);

for (const load of LOADS) {
  for (const weights of FLEETS) {
    console.log(`\nPlan weights ${weights.join(', ')}; demand at ${100 * load}% of capacity`);
    printRow(['', 'finished', 'cut off', 'median wait', 'p95 wait', 'expired']);
    const runs = scenarios(weights, load, firstSeed);
    const policies = Object.keys(POLICIES) as (keyof typeof POLICIES)[];
    const scores = Object.fromEntries(policies.map((policy) => [policy, score(runs, policy)]));
    for (const [policy, result] of Object.entries(scores)) printScore(policy, result);
    if (load === TARGET_LOAD) checkTargets(scores['Leeway'], scores['bare formula']);
  }
}
