import { type Outcome, type Reading, type UsageWindow, windowKind } from '@leeway/protocol';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { boundsModel } from './models.js';
import { lowest } from './order.js';

/** How long a limit is believed when it does not say when it lifts. */
const UNDATED_BENCH_MS = 30 * MINUTE_MS;

/** Readings flap by a point or two. A fall of this many is a reset. */
const RESET_FALL_POINTS = 10;

/** A limit that work ran into, which may be ahead of any reading. */
export interface Bench {
  /** Null for the whole account. */
  model: string | null;
  /** The work named no model, so the benched one is the account's default. */
  isDefaultModel: boolean;
  /** The model is one that work named, and no family: a refusal of `gpt-5` says nothing of `gpt-5.5`. */
  isExact?: boolean;
  sinceMs: number;
  untilMs: number;
}

export type Limit = NonNullable<Outcome['limit']> & { exact?: boolean };

export function benchFor(limit: Limit, isDefaultModel: boolean, nowMs: number): Bench {
  const resetsAtMs = limit.resetsAt === undefined ? nowMs : Date.parse(limit.resetsAt);
  const untilMs = resetsAtMs > nowMs ? resetsAtMs : nowMs + UNDATED_BENCH_MS;
  return { model: limit.model ?? null, isDefaultModel, ...(limit.exact && { isExact: true }), sinceMs: nowMs, untilMs };
}

/** One bench for each model: the newest word on it replaces the last. */
export function withBench(benches: readonly Bench[], bench: Bench): Bench[] {
  const live = benches.filter(({ untilMs }) => untilMs > bench.sinceMs);
  const isDefaultModel = [...live, bench].some((each) => each.model === bench.model && each.isDefaultModel);
  return [...live.filter(({ model }) => model !== bench.model), { ...bench, isDefaultModel }];
}

export function benchesOn(benches: readonly Bench[], model: string | null, nowMs: number): Bench[] {
  const covers = (bench: Bench): boolean =>
    bench.isExact
      ? bench.model === model?.toLowerCase()
      : boundsModel(bench.model, model) || (model === null && bench.isDefaultModel);
  return benches.filter((bench) => bench.untilMs > nowMs && covers(bench));
}

/** The benches that still stand after a new reading: an early reset lifts one. */
export function benchesAfter(benches: readonly Bench[], previous: Reading | null, reading: Reading): Bench[] {
  const observedAtMs = Date.parse(reading.observedAt);
  const hasReset = (bench: Bench): boolean => {
    const inScope = ({ model }: UsageWindow): boolean =>
      bench.model === null ? !model : Boolean(model) && boundsModel(model, bench.model);
    const before = lowest(previous?.windows.filter(inScope) ?? [], ({ usedPercent }) => -(usedPercent ?? 0));
    const after = before && reading.windows.find((window) => windowKind(window) === windowKind(before));
    return (before?.usedPercent ?? 0) - (after?.usedPercent ?? Infinity) >= RESET_FALL_POINTS;
  };
  return benches.filter((bench) => bench.untilMs > observedAtMs && !(observedAtMs > bench.sinceMs && hasReset(bench)));
}
