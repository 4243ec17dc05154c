import { HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { type Kind, SimulatedAccount, type Tally } from './account.js';
import type { Policy } from './policies.js';
import type { Scenario } from './scenarios.js';
import type { EndedWeek } from './vendor.js';
import { END_MS, type Job, START_MS, sum, TICK_MS } from './workload.js';

/** A hub looks every few seconds. This is for speed. */
const SPARE_EVERY_MS = 4 * TICK_MS;

export interface Policies {
  work: Policy;
  /** Draws on an endless backlog, whenever no other work waits and fewer than `places` jobs run. */
  spare?: { policy: Policy; places: number };
}

export interface Outcome {
  tallies: Record<Kind, Tally>;
  waitsMs: number[];
  weeks: EndedWeek[];
}

/** Runs until every job has finished or been cut off. A job that is cut off is not tried again. */
export function simulate({ plans, jobs, outsideJobs, backlog }: Scenario, { work, spare }: Policies): Outcome {
  const accounts = plans.map((plan, index) => new SimulatedAccount(`account-${index}`, plan));
  const states = accounts.map(({ state }) => state);
  const tally = (): Tally => ({ finished: [], cutOff: 0 });
  const tallies = { work: tally(), outside: tally(), spare: tally() };
  const waitsMs: number[] = [];
  const next = { work: 0, outside: 0, spare: 0 };

  function place(job: Job, kind: Kind, policy: Policy, nowMs: number): boolean {
    const chosen = policy(states, nowMs);
    const account = accounts.find(({ state }) => state.id === chosen?.id);
    account?.start(job, kind, nowMs);
    if (account) next[kind] += 1;
    return account !== undefined;
  }

  const isOver = (nowMs: number) =>
    nowMs >= END_MS && tallies.work.finished.length + tallies.work.cutOff === jobs.length;
  for (let nowMs = START_MS; !isOver(nowMs); nowMs += TICK_MS) {
    const hasArrived = (job?: Job) => job !== undefined && job.arrivesAtMs <= nowMs;
    // Readings that nothing would look at or learn from are left out, for speed.
    const isSpareTurn = spare !== undefined && nowMs % SPARE_EVERY_MS === 0;
    const isSpareNext = spare !== undefined && (nowMs + TICK_MS) % SPARE_EVERY_MS === 0;
    const isAsked = isSpareTurn || isSpareNext || (jobs[next.work]?.arrivesAtMs ?? Infinity) <= nowMs + TICK_MS;
    for (const account of accounts) if (isAsked || account.isBusy || nowMs % HOUR_MS === 0) account.poll(nowMs);
    while (hasArrived(outsideJobs[next.outside])) {
      const job = outsideJobs[next.outside++];
      accounts[job.account].start(job, 'outside', nowMs);
    }
    for (let job = jobs[next.work]; hasArrived(job) && place(job, 'work', work, nowMs); job = jobs[next.work]) {
      waitsMs.push(nowMs - job.arrivesAtMs);
    }
    while (isSpareTurn && !hasArrived(jobs[next.work]) && sum(states.map(({ seats }) => seats)) < spare.places) {
      if (!place(backlog[next.spare % backlog.length], 'spare', spare.policy, nowMs)) break;
    }
    for (let atMs = nowMs; atMs < nowMs + TICK_MS; atMs += MINUTE_MS) {
      for (const account of accounts) account.workOneMinute(atMs, tallies);
    }
  }
  return { tallies, waitsMs, weeks: accounts.flatMap(({ vendor }) => vendor.endedWeeks) };
}
