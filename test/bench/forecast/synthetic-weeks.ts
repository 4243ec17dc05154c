import { randomExponential, randomLcg, randomLogNormal } from 'd3-random';
import type { Measure } from '@leeway/allocation';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import type { Series } from './replay.js';

const WEEK_MS = 7 * DAY_MS;
const STEP_MS = 5 * MINUTE_MS;
const STEPS = WEEK_MS / STEP_MS;
/** The weeks of history are read less often, for speed. */
const HISTORY_STEPS = 4;
const A_MONDAY_MS = Date.UTC(2027, 0, 4);

/** The days of the week that are worked, with Sunday as 0, and the hours of each. */
interface Hours {
  days: number[];
  from: number;
  to: number;
}

const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];
const OFFICE: Hours = { days: [1, 2, 3, 4, 5], from: 9, to: 19 };

/** The hours that a week works. Only the last week of a series is scored. */
type Habit = (random: () => number, isScored: boolean) => Hours;

export const HABITS = {
  office: () => OFFICE,
  evening: () => ({ days: EVERY_DAY, from: 19, to: 24 }),
  'round-the-clock': () => ({ days: EVERY_DAY, from: 0, to: 24 }),
  'two days at random': (random) => {
    const first = Math.floor(7 * random());
    return { days: [first, (first + 1 + Math.floor(6 * random())) % 7], from: 8, to: 24 };
  },
  'office, then a worked weekend': (_, isScored) => (isScored ? { ...OFFICE, days: EVERY_DAY } : OFFICE),
} satisfies Record<string, Habit>;

/**
 * Every other scored week wants 40 to 98% of its quota and lasts; the rest want 102 to 180% and run out. Each week of
 * history is of either kind at random, so it says nothing of how heavy the scored week will be.
 */
export function syntheticWeeks(count: number, seed: number, habit: Habit = HABITS.office, historyWeeks = 0): Series[] {
  const random = randomLcg(seed);
  const wanted = (lasts: boolean) => (lasts ? 40 + 58 * random() : 102 + 78 * random());
  return Array.from({ length: count }, (_, index) => {
    const wantedPercent = wanted(index % 2 === 0);
    const startMs = A_MONDAY_MS + Math.floor(random() * STEPS) * STEP_MS;
    const history = Array.from({ length: historyWeeks }, (_, week) =>
      syntheticWeek(startMs - (historyWeeks - week) * WEEK_MS, wanted(random() < 0.5), habit(random, false), random),
    );
    const scored = syntheticWeek(startMs, wantedPercent, habit(random, true), random);
    const afterMs = startMs + WEEK_MS + STEP_MS;
    const measures = [
      ...history.flat().filter((_, step) => step % HISTORY_STEPS === 0),
      ...scored,
      { atMs: afterMs, usedPercent: 0, resetsAtMs: afterMs + WEEK_MS },
    ];
    return { windowMinutes: WEEK_MS / MINUTE_MS, measures, scoredFromMs: startMs };
  });
}

function syntheticWeek(startMs: number, wantedPercent: number, hours: Hours, random: () => number): Measure[] {
  const demand = demandByStep(startMs, hours, random);
  const scale = wantedPercent / demand.reduce((sum, amount) => sum + amount);

  let used = 0;
  return demand.map((amount, step) => {
    used += amount * scale;
    const dip = used >= 1 && random() < 0.01 ? 1 : 0;
    return {
      atMs: startMs + step * STEP_MS,
      usedPercent: Math.min(100, Math.floor(used)) - dip,
      resetsAtMs: startMs + WEEK_MS + Math.round(4000 * (random() - 0.5)),
    };
  });
}

/** Work in the given hours, heavier on some days, with about three bursts a week at six times the pace. */
function demandByStep(startMs: number, { days, from, to }: Hours, random: () => number): number[] {
  const dayLoad = randomLogNormal.source(random)(0, 0.5);
  const burstSteps = randomExponential.source(random)(STEP_MS / (1.5 * HOUR_MS));
  const loads = new Map(days.map((day) => [day, dayLoad()]));
  const burstChance = 3 / ((days.length * (to - from) * HOUR_MS) / STEP_MS);

  let burstEndsAtStep = 0;
  return Array.from({ length: STEPS }, (_, step) => {
    const time = new Date(startMs + step * STEP_MS);
    const load = loads.get(time.getUTCDay()) ?? 0;
    const working = load > 0 && time.getUTCHours() >= from && time.getUTCHours() < to;
    if (working && random() < burstChance) burstEndsAtStep = step + burstSteps();
    if (step < burstEndsAtStep) return 6 * load;
    return working ? 2 * load * random() : 0;
  });
}
