import { Argument, Command } from 'commander';
import { wholeNumber } from '../whole-number.js';
import { leeway, POLICIES } from './policies.js';
import { checkAtMost, printScores } from './report.js';
import { everyday, FLEETS, type Scenario, sessionSized, type Surprises } from './scenarios.js';
import { type Score, score } from './scores.js';
import { WEEKS } from './workload.js';

/** Two machines' worth. */
const PLACES = 12;
const FEW_PLACES = 3;

const SURPRISES = {
  'as Leeway assumes': {},
  'outside use and a wrong prior': { outsideUse: true, wrongPrior: true },
  'those and early resets': { outsideUse: true, wrongPrior: true, earlyResets: true },
} satisfies Record<string, Surprises>;

const titleOf = (weights: number[], load: number, world: string) =>
  `Plan weights ${weights.join(', ')}; demand at ${100 * load}%; ${world}`;

function comparePolicies(title: string, runs: Scenario[]) {
  const scores = Object.entries(POLICIES).map(([name, policy]) => [name, score(runs, () => ({ work: policy() }))]);
  printScores(title, Object.fromEntries(scores));
  return Object.fromEntries(scores) as Record<keyof typeof POLICIES, Score>;
}

const cutOffRatio = (ours: Score, theirs: Score) => ours.cutOffPercent.work / theirs.cutOffPercent.work;

function everydayChoice(seeds: number[]) {
  const compare = (weights: number[], load: number, world: keyof typeof SURPRISES) =>
    comparePolicies(
      titleOf(weights, load, world),
      seeds.map((seed) => everyday(weights, load, seed, SURPRISES[world])),
    );
  for (const weights of FLEETS) {
    const { 'Leeway, tasks': ours, 'bare formula': bare } = compare(weights, 0.7, 'as Leeway assumes');
    checkAtMost("cut-offs, as a share of the bare formula's", cutOffRatio(ours, bare), 0.25);
    checkAtMost('points less work finished', bare.finishedPercent - ours.finishedPercent, 0);
    checkAtMost('minutes added to the median wait', ours.medianWaitMinutes - bare.medianWaitMinutes, 0);
    checkAtMost('p95 wait in minutes', ours.p95WaitMinutes, 55);
    compare(weights, 0.7, 'those and early resets');
  }
  compare(FLEETS[0], 0.9, 'as Leeway assumes');
}

function sessionSizedChoice(seeds: number[]) {
  for (const accounts of [8, 6]) {
    const runs = seeds.map((seed) => sessionSized(accounts, seed));
    const scores = comparePolicies(`Session-sized jobs on ${accounts} equal accounts`, runs);
    const against = (ours: Score) => cutOffRatio(ours, scores['round-robin']);
    checkAtMost("tasks' cut-offs, as a share of round-robin's", against(scores['Leeway, tasks']), 0.5);
    checkAtMost("hires' cut-offs, as a share of round-robin's", against(scores['Leeway, hires']), 1);
  }
}

/** `asTasks` adds the same backlog at normal priority, behind other work. */
function compareBacklogs(title: string, runs: Scenario[], { places = PLACES, asTasks = false } = {}) {
  const work = leeway({ canWait: true });
  const scores = {
    'no backlog': score(runs, () => ({ work })),
    ...(asTasks && { 'backlog as tasks': score(runs, () => ({ work, spare: { policy: work, places } })) }),
    'backlog as spare': score(runs, () => ({
      work,
      spare: { policy: leeway({ canWait: true, spare: { placesFor: () => places } }), places },
    })),
  };
  printScores(title, scores);
  return { without: scores['no backlog'], ours: scores['backlog as spare'] };
}

function spareWork(seeds: number[]) {
  for (const [world, surprises] of Object.entries<Surprises>(SURPRISES)) {
    for (const load of surprises.earlyResets ? [0.7] : [0.5, 0.7]) {
      for (const weights of FLEETS) {
        const runs = seeds.map((seed) => everyday(weights, load, seed, surprises));
        const asTasks = load === 0.5 && !surprises.wrongPrior && weights === FLEETS[0];
        const { without, ours } = compareBacklogs(titleOf(weights, load, world), runs, { asTasks });
        checkAtMost('percent expired', ours.expiredPercent, surprises.wrongPrior ? 10 : 5);
        checkAtMost('points added to cut-offs', ours.cutOffPercent.work - without.cutOffPercent.work, 0.5);
        checkAtMost('minutes added to the p95 wait', ours.p95WaitMinutes - without.p95WaitMinutes, 20);
      }
    }
  }
  const [weights] = FLEETS;
  const cramped = seeds.map((seed) => everyday(weights, 0.5, seed));
  compareBacklogs(titleOf(weights, 0.5, `only ${FEW_PLACES} places`), cramped, { places: FEW_PLACES });
  const large = seeds.map((seed) => sessionSized(8, seed));
  compareBacklogs('Session-sized jobs on 8 equal accounts', large);
}

/** About one task in twenty waits, so a difference of two 95th percentiles needs many seeds to stand still. */
const PARTS = {
  everyday: { run: everydayChoice, seed: 11, seeds: 10 },
  'session-sized': { run: sessionSizedChoice, seed: 11, seeds: 10 },
  spare: { run: spareWork, seed: 21, seeds: 30 },
};

const program = new Command('bench:allocation')
  .description("Runs simulated weeks through Leeway's choice of accounts, and through simpler ones.")
  .addArgument(new Argument('[parts...]', 'what to run').choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .option('--seed <number>', 'the first seed', wholeNumber)
  .option('--seeds <count>', 'how many', wholeNumber)
  .parse();

for (const part of program.processedArgs[0] as (keyof typeof PARTS)[]) {
  const { run, seed, seeds } = { ...PARTS[part], ...program.opts() };
  console.log(`Seeds ${seed} to ${seed + seeds - 1}, ${WEEKS} simulated weeks each.`);
  run(Array.from({ length: seeds }, (_, index) => seed + index));
}
