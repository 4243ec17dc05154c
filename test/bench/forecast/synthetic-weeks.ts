import { randomExponential, randomLcg, randomLogNormal } from 'd3-random';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import type { Series } from './replay.js';

const WEEK_MS = 7 * DAY_MS;
const STEP_MS = 5 * MINUTE_MS;
const STEPS = WEEK_MS / STEP_MS;
const A_MONDAY_MS = Date.UTC(2027, 0, 4);

/** Every other week wants 40 to 98% of its quota and lasts; the rest want 102 to 180% and run out. */
export function syntheticWeeks(count: number, seed: number): Series[] {
  const random = randomLcg(seed);
  return Array.from({ length: count }, (_, index) => {
    const wantedPercent = index % 2 === 0 ? 40 + 58 * random() : 102 + 78 * random();
    return syntheticWeek(wantedPercent, random);
  });
}

function syntheticWeek(wantedPercent: number, random: () => number): Series {
  const startMs = A_MONDAY_MS + Math.floor(random() * STEPS) * STEP_MS;
  const resetsAtMs = startMs + WEEK_MS;
  const demand = demandByStep(startMs, random);
  const scale = wantedPercent / demand.reduce((sum, amount) => sum + amount);

  let used = 0;
  const measures = demand.map((amount, step) => {
    used += amount * scale;
    const dip = used >= 1 && random() < 0.01 ? 1 : 0;
    return {
      atMs: startMs + step * STEP_MS,
      usedPercent: Math.min(100, Math.floor(used)) - dip,
      resetsAtMs: resetsAtMs + Math.round(4000 * (random() - 0.5)),
    };
  });
  measures.push({ atMs: resetsAtMs + STEP_MS, usedPercent: 0, resetsAtMs: resetsAtMs + STEP_MS + WEEK_MS });
  return { windowMinutes: WEEK_MS / MINUTE_MS, measures };
}

/** Work from 09:00 to 19:00 on weekdays, heavier on some, with about three bursts a week at six times the pace. */
function demandByStep(startMs: number, random: () => number): number[] {
  const dayLoad = randomLogNormal.source(random)(0, 0.5);
  const burstSteps = randomExponential.source(random)(STEP_MS / (1.5 * HOUR_MS));
  const weekdayLoads = Array.from({ length: 5 }, () => dayLoad());
  const burstChance = 3 / ((5 * 10 * HOUR_MS) / STEP_MS);

  let burstEndsAtStep = 0;
  return Array.from({ length: STEPS }, (_, step) => {
    const time = new Date(startMs + step * STEP_MS);
    const load = weekdayLoads[time.getUTCDay() - 1] ?? 0;
    const working = load > 0 && time.getUTCHours() >= 9 && time.getUTCHours() < 19;
    if (working && random() < burstChance) burstEndsAtStep = step + burstSteps();
    if (step < burstEndsAtStep) return 6 * load;
    return working ? 2 * load * random() : 0;
  });
}
