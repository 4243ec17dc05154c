import type { HarnessName, Reading, TokenUse } from '@leeway/protocol';
import { HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { HARNESSES } from '@leeway/protocol/harnesses';
import { boundsModel } from './models.js';
import { sum } from './order.js';
import { type SpareUsed, spareUsedAfter } from './spare-work/use.js';
import { isSameCycle, isWeekly, type WindowNow, windowsAt } from './windows.js';

/** What a seat is taken to cost until its account has shown otherwise. */
const DEFAULT_COST = {
  /** Of a weight-1 plan's week. */
  weekPercentPerHour: 2,
  minutes: 45,
};

/** The default counts as this many hours of evidence, and evidence fades over this many more. */
const DEFAULT_WORTH_HOURS = 1;
const MEMORY_HOURS = 40;
/** An estimate counts as no more than this many tasks, or short ones that overrun would hardly be learned from. */
const ESTIMATE_WORTH_TASKS = 3;

/** A rise past this multiple of the expected is put down to use outside Leeway. */
const MOST_CREDIBLE_MULTIPLE = 6;

/** Vendors charge tokens in about these proportions. */
const TOKEN_WEIGHTS: TokenUse = { input: 1, cachedInput: 0.1, output: 5 };

/** Seats given back at once, or terminals left open all day, must not teach that work costs nothing or everything. */
const LEAST_OVERRUN = 0.25;
const MOST_LEARNED_MINUTES = 120;

const MOST_UNREAD_RUNS = 100;
const MOST_MODELS = 20;

/** An amount seen over some hours. */
export interface Tally {
  amount: number;
  hours: number;
}

/** A stretch of work on one account. */
export interface Run {
  model: string | null;
  isSpare?: boolean;
  fromMs: number;
  toMs: number;
}

/** What one kind of work has been seen to cost. */
export interface QuotaCost {
  /** Percent used per hour of work, by kind of window. */
  windows: ({ kind: string } & Tally)[];
  /** Weighted tokens per hour of work, by model. */
  models: ({ model: string | null } & Tally)[];
  /** Hours worked per hour expected, for seats that stated their length and for those that did not. */
  statedLength: Tally;
  defaultLength: Tally;
}

/** What one account's seats have been seen to cost. It is stored as it is. */
export interface LearnedCost extends QuotaCost {
  /** Finished work that the next reading will show. */
  unread: Run[];
  /** A backlog is work of its own kind, and must not change what other work is taken to need. */
  ofSpareWork?: QuotaCost;
  spareUsed?: SpareUsed;
}

/** Spare work starts from what other work has shown. */
export function costOf(cost: LearnedCost, { isSpare }: { isSpare?: boolean }): QuotaCost {
  return (isSpare ? cost.ofSpareWork : undefined) ?? cost;
}

function amended(cost: LearnedCost, work: { isSpare?: boolean }, learned: Partial<QuotaCost>): LearnedCost {
  if (!work.isSpare) return { ...cost, ...learned };
  const { windows, models, statedLength, defaultLength } = costOf(cost, work);
  return { ...cost, ofSpareWork: { windows, models, statedLength, defaultLength, ...learned } };
}

/** What an account's starting costs follow from. */
export interface PlanSize {
  harness: HarnessName;
  planWeight: number;
}

const NO_EVIDENCE: Tally = { amount: 0, hours: 0 };

export const NOTHING_LEARNED: LearnedCost = {
  windows: [],
  models: [],
  statedLength: NO_EVIDENCE,
  defaultLength: NO_EVIDENCE,
  unread: [],
};

function tallied(tally: Tally | undefined, amount: number, hours: number): Tally {
  const kept = Math.exp(-hours / MEMORY_HOURS);
  return { amount: (tally?.amount ?? 0) * kept + amount, hours: (tally?.hours ?? 0) * kept + hours };
}

function perHour(byDefault: number, { amount, hours }: Tally = NO_EVIDENCE, worthHours = DEFAULT_WORTH_HOURS): number {
  return (byDefault * worthHours + amount) / (worthHours + hours);
}

/** What an average seat uses of this window in an hour. */
export function percentPerHour(cost: QuotaCost, window: WindowNow, { harness, planWeight }: PlanSize): number {
  const share = isWeekly(window) ? 1 : HARNESSES[harness].sessionShareOfWeek;
  const learned = cost.windows.find(({ kind }) => kind === window.kind);
  return perHour(DEFAULT_COST.weekPercentPerHour / planWeight / share, learned);
}

/** Whether readings have shown what work uses of this window. */
export function isCostKnown(cost: QuotaCost, window: WindowNow): boolean {
  return cost.windows.some(({ kind, hours }) => kind === window.kind && hours >= DEFAULT_WORTH_HOURS);
}

/** How hard work on this model draws on the account, where its average seat is 1. */
export function intensity({ models }: QuotaCost, model: string | null): number {
  const own = models.find((tally) => tally.model === model);
  if (!own) return 1;
  const total = (field: keyof Tally): number => models.reduce((sum, tally) => sum + tally[field], 0);
  const average = total('amount') / total('hours');
  return perHour(average, own) / average;
}

export function expectedLengthMs(cost: QuotaCost, statedMinutes: number | null): number {
  const minutes = statedMinutes ?? DEFAULT_COST.minutes;
  const worthHours = Math.min(DEFAULT_WORTH_HOURS, (ESTIMATE_WORTH_TASKS * Math.max(minutes, 1)) / 60);
  const overrun = perHour(1, statedMinutes === null ? cost.defaultLength : cost.statedLength, worthHours);
  return Math.min(minutes * Math.max(overrun, LEAST_OVERRUN), Math.max(minutes, MOST_LEARNED_MINUTES)) * MINUTE_MS;
}

/** Learns how long work takes and, from its tokens, how its model compares with the others. */
export function learnFromSeat(
  cost: LearnedCost,
  { minutes, tokens, ...run }: Run & { minutes: number | null; tokens?: TokenUse },
): LearnedCost {
  const hours = (run.toMs - run.fromMs) / HOUR_MS;
  if (hours <= 0) return cost;
  const length = minutes === null ? 'defaultLength' : 'statedLength';
  const own = costOf(cost, run);
  const learned = {
    [length]: tallied(own[length], hours, (minutes ?? DEFAULT_COST.minutes) / 60),
    models: tokens ? withTokens(own.models, run.model, tokens, hours) : own.models,
  };
  return { ...amended(cost, run, learned), unread: [...cost.unread, run].slice(-MOST_UNREAD_RUNS) };
}

function withTokens(
  models: QuotaCost['models'],
  model: string | null,
  { input, cachedInput, output }: TokenUse,
  hours: number,
): QuotaCost['models'] {
  const weighted =
    input * TOKEN_WEIGHTS.input + cachedInput * TOKEN_WEIGHTS.cachedInput + output * TOKEN_WEIGHTS.output;
  if (weighted === 0) return models;
  const own = models.find((tally) => tally.model === model);
  return [...models.filter((tally) => tally !== own), { model, ...tallied(own, weighted, hours) }].slice(-MOST_MODELS);
}

/** Learns each window's rate from its rise between two readings and the work that ran between them. */
export function learnFromReading(
  cost: LearnedCost,
  { previous, reading, live, ...plan }: { previous: Reading; reading: Reading; live: Run[] } & PlanSize,
): LearnedCost {
  const fromMs = Date.parse(previous.observedAt);
  const toMs = Date.parse(reading.observedAt);
  const runs = [...cost.unread, ...live];
  const { spareUsed = {} } = cost;
  if (runs.length === 0 && Object.keys(spareUsed).length === 0) return cost;
  const [before, after] = [windowsAt(previous, toMs), windowsAt(reading, toMs)];
  // A rise that spare work had a part in says nothing sure of other work.
  const work = { isSpare: runs.some(({ isSpare }) => isSpare) };
  const own = costOf(cost, work);
  const hoursOf = (run: Run): number =>
    (Math.max(0, Math.min(run.toMs, toMs) - Math.max(run.fromMs, fromMs)) * intensity(own, run.model)) / HOUR_MS;

  const windows = after.map((window) => {
    const known = own.windows.find(({ kind }) => kind === window.kind) ?? { kind: window.kind, ...NO_EVIDENCE };
    const earlier = before.find(({ kind }) => kind === window.kind);
    const rise = riseBetween(earlier, window);
    const hours = sum(runs.filter(({ model }) => boundsModel(window.model, model)).map(hoursOf));
    if (rise === null || hours === 0) return known;
    // One point more, since whole percents hide a slow rise and then show it at once.
    const credible = MOST_CREDIBLE_MULTIPLE * percentPerHour(own, window, plan) * hours + 1;
    return { kind: window.kind, ...tallied(known, Math.min(rise, credible), hours) };
  });
  return {
    ...amended(cost, work, { windows }),
    unread: cost.unread.filter((run) => run.toMs > toMs),
    spareUsed: spareUsedAfter(spareUsed, { before, after, runs, hoursOf }),
  };
}

/** Null when a reset, a gap or the limit itself lies between the two. */
function riseBetween(before: WindowNow | undefined, after: WindowNow): number | null {
  if (before?.usedPercent == null || after.usedPercent === null || after.usedPercent >= 100) return null;
  return isSameCycle(before, after) && after.usedPercent >= before.usedPercent
    ? after.usedPercent - before.usedPercent
    : null;
}
