import { resourceSchema, weightSchema } from '@leeway/protocol';
import fc from 'fast-check';
import { cost } from './cost.js';
import { ProviderPace } from './pace/provider-pace.js';
import {
  after,
  CLAUDE,
  CODEX,
  estimate,
  GIB,
  HEAVY,
  LOOKUP,
  minutes,
  NOW,
  OLLAMA,
  queued,
  REMOTE,
  scene,
  seconds,
} from './scene.fixture.js';
import { schedule } from './schedule.js';
import type { QueuedTask, WorkingTask } from './types.js';

const STEP_MS = seconds(20);

/** A task with the truth that the scheduler cannot see: when it arrives, and how long it really takes. */
type Job = QueuedTask & { takesMs: number };
type Run = Job & WorkingTask;

const days = fc.record({
  processors: fc.constantFrom(1, 2, 4, 8, 32),
  memoryMiB: fc.constantFrom(2 * GIB, 8 * GIB, 64 * GIB),
  ceiling: fc.constantFrom(undefined, 3),
  strikes: fc.array(fc.nat(40), { maxLength: 4 }),
  jobs: fc
    .array(
      fc.record({
        weight: fc.constantFrom(...weightSchema.options),
        uses: fc.subarray([...resourceSchema.options]),
        touches: fc.subarray(['src/a.ts', 'src/b.ts', 'docs/c.md', 'src/'], { maxLength: 2 }),
        provider: fc.constantFrom(CLAUDE, CODEX, REMOTE, OLLAMA, null),
        lead: fc.nat(2),
        arrives: fc.nat(3),
        takes: fc.integer({ min: 1, max: 20 }),
        relation: fc.constantFrom('none', 'none', 'after', 'child'),
        to: fc.nat(),
      }),
      { minLength: 1, maxLength: 30, size: 'max' },
    )
    .map((drafts) => {
      const jobs: Job[] = [];
      for (const [index, { weight, uses, touches, provider, lead, arrives, takes, relation, to }] of drafts.entries()) {
        const earlier = jobs.filter(({ parentTaskId }) => parentTaskId === null);
        const other = earlier[to % earlier.length]?.id;
        const queuedAtMs = (jobs.at(-1)?.queuedAtMs ?? NOW) + arrives * STEP_MS;
        const task = queued(`t${index}`, {
          estimate: estimate(weight, uses, touches),
          provider,
          leadId: `lead${lead}`,
          batchId: `${lead}:${queuedAtMs}`,
          queuedAtMs,
          ...(other && relation === 'after' && after(other)),
          ...(other && relation === 'child' && { parentTaskId: other }),
        });
        jobs.push({ ...task, takesMs: takes * STEP_MS });
      }
      return jobs;
    }),
});

interface Day {
  processors: number;
  memoryMiB: number;
  ceiling?: number;
  strikes: number[];
  jobs: Job[];
}

/** Runs a day to its end. A child is queued once its parent runs, and the parent cannot end before it. */
function live({ jobs, strikes, ...machine }: Day, check = (_started: Run[], _runs: Run[]) => {}) {
  const providers = new ProviderPace();
  const startedAtMs = new Map<string, number>();
  const ended = new Set<string>();
  let tight = false;

  for (let step = 0; ended.size < jobs.length && step < 1000; step++) {
    const nowMs = NOW + step * STEP_MS;
    if (strikes.includes(step)) providers.strike(CLAUDE, nowMs);
    const hasChildren = ({ id }: Job) => jobs.some((job) => job.parentTaskId === id && !ended.has(job.id));
    const runs = (): Run[] =>
      jobs
        .filter(({ id }) => startedAtMs.has(id) && !ended.has(id))
        .map((job) => ({ ...job, startedAtMs: startedAtMs.get(job.id)!, waitsForChildren: hasChildren(job) }));
    for (const run of runs()) if (!run.waitsForChildren && run.startedAtMs + run.takesMs <= nowMs) ended.add(run.id);

    const line = jobs
      .filter(
        ({ id, queuedAtMs, parentTaskId }) =>
          !startedAtMs.has(id) && queuedAtMs <= nowMs && (!parentTaskId || startedAtMs.has(parentTaskId)),
      )
      .map((job) => ({ ...job, after: job.after.filter(({ taskId }) => !ended.has(taskId)) }));
    const result = schedule(
      scene({ ...machine, availableMiB: machine.memoryMiB, nowMs, providers, tight, queued: line, working: runs() }),
    );
    tight = result.tight;
    expect(result.start.length + result.waiting.size).toBe(line.length);

    for (const id of result.start) startedAtMs.set(id, nowMs);
    if (result.start.length > 0)
      check(
        runs().filter(({ id }) => result.start.includes(id)),
        runs(),
      );
  }
  return startedAtMs;
}

// Shrinking a whole day takes minutes, so a failure is reported as it was found.
const everyDay = (property: (day: Day) => void) =>
  fc.assert(fc.property(days, property), { seed: 1, numRuns: 60, endOnFailure: true });

it('past the floor, never exceeds the budget or the ceiling', () => {
  everyDay((day) => {
    const { budget } = schedule(scene({ processors: day.processors, memoryMiB: day.memoryMiB }));
    live(day, (_, runs) => {
      const active = runs.filter(({ waitsForChildren }) => !waitsForChildren);
      if (active.length <= 1) return;
      const total = (tasks: Run[], resource: 'processors' | 'memoryMiB') =>
        tasks.reduce((sum, task) => sum + cost(task.estimate, task.provider?.kind ?? null)[resource], 0);
      expect(total(active, 'processors')).toBeLessThanOrEqual(budget.processors + 1e-6);
      expect(total(runs, 'memoryMiB')).toBeLessThanOrEqual(budget.memoryMiB);
      expect(active.length).toBeLessThanOrEqual(day.ceiling ?? Math.min(12, 2 * day.processors));
    });
  });
});

it('never starts a task beside one that changes the same files, or before what it comes after', () => {
  const meet = (one: Run, other: Run) =>
    one.estimate.touches.some((path) =>
      other.estimate.touches.some((its) => path.startsWith(its) || its.startsWith(path)),
    );
  everyDay((day) => {
    live(day, (started, runs) => {
      for (const task of started) {
        const others = runs.filter((run) => run.id !== task.id && !(run.waitsForChildren && task.parentTaskId));
        expect(others.filter((run) => meet(task, run) || task.after.some(({ taskId }) => taskId === run.id))).toEqual(
          [],
        );
      }
    });
  });
});

it('starts every task in the end', () => {
  everyDay((day) => expect(live(day).size).toBe(day.jobs.length));
});

it('starts a heavy task under a steady stream of light ones from other leads', () => {
  const stream = Array.from({ length: 90 }, (_, index) => ({
    ...queued(`light${index}`, { ...LOOKUP, leadId: `lead${index % 5}`, queuedAtMs: NOW + index * STEP_MS }),
    takesMs: 3 * STEP_MS,
  }));
  const heavy = { ...queued('heavy', { ...HEAVY, queuedAtMs: NOW + STEP_MS }), takesMs: STEP_MS };
  const startedAtMs = live({ processors: 2, memoryMiB: 8 * GIB, strikes: [], jobs: [heavy, ...stream] });
  expect(startedAtMs.get('heavy')).toBeLessThan(NOW + minutes(4));
});
