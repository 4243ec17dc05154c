import {
  type AccountState,
  benchesAfter,
  benchFor,
  DEFAULT_POLICY,
  learnFromReading,
  learnFromSeat,
  NOTHING_LEARNED,
  withBench,
} from '@leeway/allocation';
import type { Reading } from '@leeway/protocol';
import { DEFAULT_SETTINGS } from '@leeway/protocol/default-settings';
import { MINUTE_MS } from '@leeway/protocol/durations';
import type { Policy } from './policies.js';
import { VendorAccount } from './vendor.js';
import { END_MS, type Job, seeded, START_MS, TICK_MS } from './workload.js';

export interface Outcome {
  finished: Job[];
  cutOff: number;
  waitsMs: number[];
  expiredPoints: number;
  resetPoints: number;
}

interface Seat {
  job: Job;
  model: null;
  minutes: null;
  startedAtMs: number;
}

/** One account: the vendor's truth beside what a hub would know. */
class SimulatedAccount {
  readonly state: AccountState & { bookings: Seat[] };
  private measured: Reading;

  constructor(
    id: string,
    private readonly planWeight: number,
    readonly vendor: VendorAccount,
  ) {
    const plans = Object.entries(DEFAULT_SETTINGS.planWeights.claude);
    this.measured = vendor.read(START_MS - TICK_MS);
    this.state = {
      id,
      harness: 'claude',
      name: id,
      label: id,
      email: null,
      plan: plans.find(([, weight]) => weight === planWeight)?.[0] ?? null,
      machines: [],
      usable: true,
      trouble: null,
      outOfReach: null,
      reading: null,
      hold: null,
      policy: DEFAULT_POLICY,
      benches: [],
      seats: 0,
      bookings: [],
      cost: NOTHING_LEARNED,
    };
  }

  /** The reading measured one tick ago arrives, and the next is measured. */
  poll(nowMs: number) {
    const { state, measured: reading, planWeight } = this;
    const previous = state.reading;
    const live = state.bookings.map(({ model, startedAtMs }) => ({ model, fromMs: startedAtMs, toMs: nowMs }));
    if (previous) state.cost = learnFromReading(state.cost, { previous, reading, live, planWeight });
    if (state.benches.length > 0) state.benches = benchesAfter(state.benches, previous, reading);
    state.reading = reading;
    this.measured = this.vendor.read(nowMs);
  }

  workOneMinute(nowMs: number, outcome: Outcome) {
    const { state } = this;
    this.vendor.passTime(nowMs);
    if (state.bookings.length === 0) return;
    const points = state.bookings.reduce((sum, { job }) => sum + job.pointsPerMinute, 0);
    const liftsAtMs = this.vendor.spend(points, nowMs);
    const toMs = nowMs + MINUTE_MS;

    for (const seat of state.bookings) {
      if (liftsAtMs === null && toMs < seat.startedAtMs + seat.job.minutes * MINUTE_MS) continue;
      if (liftsAtMs === null) outcome.finished.push(seat.job);
      else outcome.cutOff += 1;
      state.cost = learnFromSeat(state.cost, { model: null, minutes: null, fromMs: seat.startedAtMs, toMs });
      state.bookings = state.bookings.filter((other) => other !== seat);
    }
    if (liftsAtMs === null) return;
    state.benches = withBench(state.benches, benchFor({ resetsAt: new Date(liftsAtMs).toISOString() }, true, nowMs));
  }
}

export interface Scenario {
  weights: number[];
  load: number;
  seed: number;
  jobs: Job[];
}

/** Runs until every hire has finished or been cut off. A hire that is cut off is not tried again. */
export function simulate({ weights, load, seed, jobs }: Scenario, policy: Policy): Outcome {
  const stagger = seeded(-seed)();
  const accounts = weights.map((weight, index) => {
    const vendor = new VendorAccount(weight, (stagger + index / weights.length) % 1, load, START_MS);
    return new SimulatedAccount(`account-${index}`, weight, vendor);
  });
  const states = accounts.map(({ state }) => state);
  const outcome: Outcome = { finished: [], cutOff: 0, waitsMs: [], expiredPoints: 0, resetPoints: 0 };
  const isOver = (nowMs: number) => nowMs >= END_MS && outcome.finished.length + outcome.cutOff === jobs.length;

  let next = 0;
  for (let nowMs = START_MS; !isOver(nowMs); nowMs += TICK_MS) {
    const isQuiet = (jobs[next]?.arrivesAtMs ?? Infinity) > nowMs + TICK_MS;
    for (const account of accounts) {
      // Readings that nothing would look at or learn from are left out, for speed.
      const { bookings, cost } = account.state;
      if (!isQuiet || bookings.length > 0 || cost.unread.length > 0) account.poll(nowMs);
    }
    for (let job = jobs[next]; job && job.arrivesAtMs <= nowMs; job = jobs[++next]) {
      const chosen = policy(states, nowMs);
      const state = states.find(({ id }) => id === chosen?.id);
      if (!state) break;
      state.bookings = [...state.bookings, { job, model: null, minutes: null, startedAtMs: nowMs }];
      outcome.waitsMs.push(nowMs - job.arrivesAtMs);
    }
    for (let atMs = nowMs; atMs < nowMs + TICK_MS; atMs += MINUTE_MS) {
      for (const account of accounts) account.workOneMinute(atMs, outcome);
    }
  }
  for (const { vendor } of accounts) {
    outcome.expiredPoints += vendor.expiredPoints;
    outcome.resetPoints += vendor.resetPoints;
  }
  return outcome;
}
