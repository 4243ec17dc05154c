// One `schedule` pass over a long line, and how its cost grows with ten times the tasks.
import { cpus } from 'node:os';
import { type QueuedTask, schedule, type ScheduleInput } from '@leeway/scheduler';
import {
  CLAUDE,
  CODEX,
  estimate,
  GIB,
  NOW,
  queued,
  REMOTE,
  scene,
  seconds,
  working,
} from '../../libs/scheduler/src/scene.fixture.js';

const TASKS = 1000;
const MOST_MS = 10;
const MOST_GROWTH = 15;
const ROUNDS = 21;
/** Enough that each round holds several garbage collections, and not one or none by chance. */
const LARGE_PASSES = 3;
const WARM_UP_ROUNDS = 2;

const touching = (...touches: string[]) => ({ estimate: estimate('medium', ['model'], touches) });

const SHAPES: Record<string, (index: number) => Partial<QueuedTask>> = {
  'one lead': () => ({}),
  'a lead each': (index) => ({ leadId: `lead${index}` }),
  'batches of six': (index) => ({
    batchId: `batch${Math.floor(index / 6)}`,
    leadId: `lead${Math.floor(index / 6) % 7}`,
  }),
  'one file for all': () => touching('src/auth.ts'),
  'three files each': (index) => touching(`src/part${index}/a.ts`, `test/${index}.spec.ts`, `notes${index}.md`),
  'all at once': (index) => ({
    estimate: estimate((['light', 'medium', 'heavy'] as const)[index % 3], ['cpu'], [`src/file${index % 300}.ts`]),
    provider: [CLAUDE, CODEX, REMOTE, null][index % 4],
    leadId: `lead${Math.floor(index / 6) % 50}`,
    batchId: `batch${Math.floor(index / 6)}`,
    queuedAtMs: NOW - seconds(index < 200 ? 120 : 10),
    after: index % 6 === 5 ? [{ taskId: `t${index - 1}`, title: 'The part before' }] : [],
  }),
};

function input(count: number, shape: (typeof SHAPES)[string]): ScheduleInput {
  const line = Array.from({ length: count }, (_, index) =>
    queued(`t${index}`, { provider: index % 2 ? CLAUDE : REMOTE, ...shape(index) }),
  );
  return scene({ processors: 16, memoryMiB: 64 * GIB, availableMiB: 48 * GIB, working: [working('w')], queued: line });
}

/** Processor time, garbage collection included, so that a busy machine does not count against a pure function. */
function msPerPass(given: ScheduleInput, passes: number): number {
  const before = process.cpuUsage();
  for (let pass = 0; pass < passes; pass++) {
    const { start, waiting } = schedule(given);
    if (start.length === 0 || start.length + waiting.size !== given.queued.length)
      throw new Error('The pass lost tasks');
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / passes;
}

const median = (values: number[]) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

const rows = Object.entries(SHAPES).map(([line, shape]) => {
  const [small, large] = [input(TASKS, shape), input(10 * TASKS, shape)];
  // Interleaved, so that whatever else the machine is doing weighs on both sizes.
  const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, () => [
    msPerPass(small, 10 * LARGE_PASSES),
    msPerPass(large, LARGE_PASSES),
  ]).slice(WARM_UP_ROUNDS);
  const [smallMs, largeMs] = [0, 1].map((size) => median(rounds.map((round) => round[size])));
  const growth = median(rounds.map(([ofSmall, ofLarge]) => ofLarge / ofSmall));
  return {
    line,
    '1,000 tasks (ms)': Number(smallMs.toFixed(2)),
    '10,000 tasks (ms)': Number(largeMs.toFixed(2)),
    growth: Number(growth.toFixed(1)),
    passes: smallMs < MOST_MS && growth <= MOST_GROWTH,
  };
});

console.log(
  `Processor time a pass, median of ${ROUNDS} rounds, Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`,
);
console.table(rows);
console.log(`Targets: under ${MOST_MS} ms for 1,000 tasks, and at most ${MOST_GROWTH} times that for 10,000.`);
process.exitCode = rows.every(({ passes }) => passes) ? 0 : 1;
