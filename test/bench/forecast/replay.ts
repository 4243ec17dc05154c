import { HOUR_MS } from '@leeway/protocol/durations';
import {
  endingOf,
  follow,
  learnRhythm,
  type Cycle,
  type CycleEnd,
  type Measure,
  type Rhythm,
  type Track,
} from '@leeway/allocation';

/** The readings of one window, oldest first. */
export interface Series {
  windowMinutes: number;
  measures: Measure[];
  /** Earlier readings are only learned from. */
  scoredFromMs?: number;
}

export type Warns = (cycle: Cycle, windowMinutes: number, rhythm: Rhythm | null) => boolean;

export interface ForecastScore {
  runOuts: number;
  caught: number;
  /** Over the run-outs that were caught. */
  medianNoticeHours: number | null;
  /** Over all run-outs, a missed one counting as none. */
  meanNoticeHours: number | null;
  lasted: number;
  falseAlarms: number;
  /** Reset early or still open: neither a run-out nor a false alarm. */
  unscored: number;
}

interface Outcome {
  warnedAtMs: Map<Warns, number>;
  emptyAtMs?: number;
  ending?: CycleEnd['ending'];
}

/** A score for each rule. */
export function score(series: Series[], rules: Warns[]): ForecastScore[] {
  const outcomes = series.flatMap((one) => replay(one, rules));
  return rules.map((rule) => scoreOf(outcomes, rule));
}

function scoreOf(outcomes: Outcome[], rule: Warns): ForecastScore {
  const runOuts = outcomes.filter(({ emptyAtMs }) => emptyAtMs !== undefined);
  const lasted = outcomes.filter(({ emptyAtMs, ending }) => emptyAtMs === undefined && ending === 'expired');
  const notices = runOuts
    .flatMap(({ warnedAtMs, emptyAtMs = 0 }) =>
      warnedAtMs.has(rule) ? (emptyAtMs - warnedAtMs.get(rule)!) / HOUR_MS : [],
    )
    .sort((one, other) => one - other);
  const middle = (notices.length - 1) / 2;
  return {
    runOuts: runOuts.length,
    caught: notices.length,
    medianNoticeHours: notices.length === 0 ? null : (notices[Math.floor(middle)] + notices[Math.ceil(middle)]) / 2,
    meanNoticeHours: runOuts.length === 0 ? null : notices.reduce((sum, hours) => sum + hours, 0) / runOuts.length,
    lasted: lasted.length,
    falseAlarms: lasted.filter(({ warnedAtMs }) => warnedAtMs.has(rule)).length,
    unscored: outcomes.length - runOuts.length - lasted.length,
  };
}

/** Feeds readings one at a time, as the hub does, so that no rule sees the future. */
function replay({ windowMinutes, measures, scoredFromMs = 0 }: Series, rules: Warns[]): Outcome[] {
  const outcomes = new Map<number, Outcome>();
  const finished = new Map<number, Cycle>();
  let track: Track | null = null;
  let rhythm: Rhythm | null = null;
  for (const measure of measures) {
    const before: Cycle | undefined = track?.current;
    track = follow(track, measure);
    const { current } = track;
    if (before && before.firstSeenAtMs !== current.firstSeenAtMs) {
      const ended = outcomes.get(before.firstSeenAtMs);
      if (ended) ended.ending = endingOf(before, measure.atMs).ending;
      finished.set(before.firstSeenAtMs, before).delete(current.firstSeenAtMs);
      if (measure.atMs >= scoredFromMs) rhythm = learnRhythm([...finished.values()], windowMinutes);
    }
    if (measure.usedPercent === 0 || measure.atMs < scoredFromMs) continue;

    const outcome = outcomes.get(current.firstSeenAtMs) ?? { warnedAtMs: new Map() };
    outcomes.set(current.firstSeenAtMs, outcome);
    if (measure.usedPercent >= 100) outcome.emptyAtMs ??= measure.atMs;
    if (outcome.emptyAtMs !== undefined || current === before) continue;
    for (const warns of rules.filter((rule) => !outcome.warnedAtMs.has(rule))) {
      if (warns(current, windowMinutes, rhythm)) outcome.warnedAtMs.set(warns, measure.atMs);
    }
  }
  return [...outcomes.values()];
}
