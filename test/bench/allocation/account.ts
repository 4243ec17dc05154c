import {
  type AccountState,
  benchesAfter,
  benchFor,
  type Cycle,
  DEFAULT_POLICY,
  follow,
  learnFromReading,
  learnFromSeat,
  learnRhythm,
  NOTHING_LEARNED,
  type Track,
  withBench,
} from '@leeway/allocation';
import { type Reading, WEEK_MINUTES } from '@leeway/protocol';
import { DEFAULT_SETTINGS } from '@leeway/protocol/default-settings';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { type Plan, VendorAccount } from './vendor.js';
import { type Job, START_MS, TICK_MS } from './workload.js';

export type Kind = 'work' | 'outside' | 'spare';

export interface Tally {
  finished: Job[];
  cutOff: number;
}

interface Seat {
  job: Job;
  kind: Kind;
  startedAtMs: number;
}

const runOf = ({ kind, startedAtMs }: Seat, toMs: number) => ({
  model: null,
  isSpare: kind === 'spare',
  fromMs: startedAtMs,
  toMs,
});

/** One account: the vendor's truth beside what a hub would know, kept up by the functions that the hub calls. */
export class SimulatedAccount {
  readonly vendor: VendorAccount;
  readonly state: AccountState;
  private seats: Seat[] = [];
  private measured: Reading;
  private week: Track | null = null;
  private readonly pastWeeks: Cycle[] = [];

  constructor(
    id: string,
    private readonly plan: Plan,
  ) {
    const plans = Object.entries(DEFAULT_SETTINGS.planWeights.claude);
    this.vendor = new VendorAccount(plan);
    this.measured = this.vendor.read(START_MS - TICK_MS);
    this.state = {
      id,
      harness: 'claude',
      label: id,
      name: id,
      email: null,
      plan: plans.find(([, weight]) => weight === plan.weight)?.[0] ?? null,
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
      trends: {},
    };
  }

  get isBusy(): boolean {
    return this.seats.length > 0 || this.state.cost.unread.length > 0;
  }

  start(job: Job, kind: Kind, nowMs: number) {
    this.seat([...this.seats, { job, kind, startedAtMs: nowMs }]);
  }

  /** The reading measured one tick ago arrives, and the next is measured. */
  poll(nowMs: number) {
    const { state, measured: reading } = this;
    const previous = state.reading;
    const live = this.known().map((seat) => runOf(seat, nowMs));
    const learning = { reading, live, planWeight: this.plan.weight, harness: state.harness };
    if (previous) state.cost = learnFromReading(state.cost, { previous, ...learning });
    if (state.benches.length > 0) state.benches = benchesAfter(state.benches, previous, reading);
    state.reading = reading;
    this.record(reading, Date.parse(reading.observedAt));
    this.measured = this.vendor.read(nowMs);
  }

  workOneMinute(nowMs: number, tallies: Record<Kind, Tally>) {
    const { state, seats } = this;
    this.vendor.passTime(nowMs);
    if (seats.length === 0) return;
    const points = seats.reduce((sum, { job }) => sum + job.pointsPerMinute, 0);
    const liftsAtMs = this.vendor.spend(points, nowMs);
    const toMs = nowMs + MINUTE_MS;

    const ended = seats.filter(({ job, startedAtMs }) => liftsAtMs || toMs >= startedAtMs + job.minutes * MINUTE_MS);
    for (const seat of ended) {
      if (liftsAtMs === null) tallies[seat.kind].finished.push(seat.job);
      else tallies[seat.kind].cutOff += 1;
      if (seat.kind === 'outside') continue;
      state.cost = learnFromSeat(state.cost, { ...runOf(seat, toMs), minutes: null });
      if (liftsAtMs === null) continue;
      state.benches = withBench(state.benches, benchFor({ resetsAt: new Date(liftsAtMs).toISOString() }, true, nowMs));
    }
    if (ended.length > 0) this.seat(seats.filter((seat) => !ended.includes(seat)));
  }

  private known(): Seat[] {
    return this.seats.filter(({ kind }) => kind !== 'outside');
  }

  private seat(seats: Seat[]) {
    this.seats = seats;
    this.state.bookings = this.known().map(({ kind, startedAtMs }) => ({
      model: null,
      minutes: null,
      isSpare: kind === 'spare',
      startedAtMs,
    }));
    this.state.seats = this.state.bookings.length;
  }

  private record({ windows: [, { usedPercent, resetsAt }] }: Reading, atMs: number) {
    const { week: before, state } = this;
    const sparePercent = state.cost.spareUsed?.week;
    this.week = follow(before, { atMs, usedPercent: usedPercent!, sparePercent, resetsAtMs: Date.parse(resetsAt!) });
    if (!before || this.week.previous === before.previous) return;
    this.pastWeeks.push(this.week.previous!);
    const rhythm = learnRhythm(this.pastWeeks, WEEK_MINUTES);
    state.trends = { week: { rhythm, surge: null } };
  }
}
