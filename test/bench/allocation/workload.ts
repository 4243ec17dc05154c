import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { randomInt, randomLcg, randomLogNormal, randomPoisson } from 'd3-random';

/** A Monday. */
export const START_MS = Date.UTC(2027, 0, 4);
export const WEEKS = 4;
export const END_MS = START_MS + WEEKS * 7 * DAY_MS;
export const TICK_MS = 5 * MINUTE_MS;

const REQUESTS_PER_WORKING_HOUR = 1.1;
const OFF_HOURS_SHARE = 0.2;

/** Measured on a real pool of Codex Plus accounts. */
export const REAL_POOL = { sessionShare: 0.156, jobs: 233, medianSessionsAnHour: 0.66, burnSigma: 0.7 };

/** Quota is in points: one is 1% of a weight-1 plan's week. */
export interface Job {
  arrivesAtMs: number;
  minutes: number;
  pointsPerMinute: number;
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const pointsOf = (jobs: Job[]) => sum(jobs.map((job) => job.minutes * job.pointsPerMinute));

function isWorkingHour(atMs: number) {
  const at = new Date(atMs);
  return at.getUTCDay() >= 1 && at.getUTCDay() <= 5 && at.getUTCHours() >= 8 && at.getUTCHours() < 18;
}

/** Neighbouring seeds would start a congruential generator on nearly the same numbers. */
export const seeded = (seed: number) => randomLcg((Math.sin(seed) * 10_000) % 1);

/** Many small jobs, some in batches, in order of arrival and scaled to need `points` in all. */
export function everydayJobs(seed: number, points: number): Job[] {
  const random = seeded(seed);
  const busyness = randomLogNormal.source(random)(-(0.5 ** 2) / 2, 0.5);
  const length = randomLogNormal.source(random)(Math.log(36), 0.8);
  const burn = randomLogNormal.source(random)(0, 0.5);
  const batchSize = randomInt.source(random)(2, 7);
  const poisson = randomPoisson.source(random);

  const jobs: Job[] = [];
  for (let dayMs = START_MS; dayMs < END_MS; dayMs += DAY_MS) {
    const perTick = (busyness() * REQUESTS_PER_WORKING_HOUR * TICK_MS) / HOUR_MS;
    for (let atMs = dayMs; atMs < dayMs + DAY_MS; atMs += TICK_MS) {
      for (
        let requests = poisson(isWorkingHour(atMs) ? perTick : perTick * OFF_HOURS_SHARE)();
        requests > 0;
        requests--
      ) {
        for (let hires = random() < 1 / 3 ? batchSize() : 1; hires > 0; hires--) {
          jobs.push({ arrivesAtMs: atMs, minutes: Math.min(360, Math.ceil(length())), pointsPerMinute: burn() });
        }
      }
    }
  }
  const scale = points / pointsOf(jobs);
  return jobs.map((job) => ({ ...job, pointsPerMinute: job.pointsPerMinute * scale }));
}

/**
 * Jobs with the real pool's count, burn and mean size: most take most of a weight-1 session, and none more than one.
 * They come one at a time, from 08:00 to midnight, on days of varying load.
 */
export function sessionSizedJobs(seed: number): Job[] {
  const random = seeded(seed);
  const busyness = randomLogNormal.source(random)(-(0.5 ** 2) / 2, 0.5);
  const sessionsAnHour = randomLogNormal.source(random)(Math.log(REAL_POOL.medianSessionsAnHour), REAL_POOL.burnSigma);
  const poisson = randomPoisson.source(random);
  const ticksADay = (16 * HOUR_MS) / TICK_MS;

  const jobs: Job[] = [];
  for (let dayMs = START_MS; dayMs < END_MS; dayMs += DAY_MS) {
    for (let count = poisson((busyness() * REAL_POOL.jobs) / (7 * WEEKS))(); count > 0; count--) {
      const sessions = Math.min(0.99, 0.02 + 1.2 * random());
      const minutes = Math.min(280, Math.ceil((60 * sessions) / sessionsAnHour()));
      const arrivesAtMs = dayMs + 8 * HOUR_MS + Math.floor(random() * ticksADay) * TICK_MS;
      jobs.push({ arrivesAtMs, minutes, pointsPerMinute: (100 * REAL_POOL.sessionShare * sessions) / minutes });
    }
  }
  return jobs.sort((one, other) => one.arrivesAtMs - other.arrivesAtMs);
}
