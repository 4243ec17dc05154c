import { HOUR_MS } from '@leeway/protocol/durations';
import { endingOf, follow, type Cycle, type Ending, type Measure, type Track } from '@leeway/allocation';

/** The readings of one window, oldest first. */
export interface Series {
  windowMinutes: number;
  measures: Measure[];
}

export type Warns = (cycle: Cycle, windowMinutes: number) => boolean;

export interface Score {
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
  warnedAtMs?: number;
  emptyAtMs?: number;
  ending?: Ending['ending'];
}

export function score(series: Series[], warns: Warns): Score {
  const outcomes = series.flatMap((one) => replay(one, warns));
  const runOuts = outcomes.filter(({ emptyAtMs }) => emptyAtMs !== undefined);
  const lasted = outcomes.filter(({ emptyAtMs, ending }) => emptyAtMs === undefined && ending === 'expired');
  const notices = runOuts
    .flatMap(({ warnedAtMs, emptyAtMs = 0 }) => (warnedAtMs === undefined ? [] : (emptyAtMs - warnedAtMs) / HOUR_MS))
    .sort((one, other) => one - other);
  const middle = (notices.length - 1) / 2;
  return {
    runOuts: runOuts.length,
    caught: notices.length,
    medianNoticeHours: notices.length === 0 ? null : (notices[Math.floor(middle)] + notices[Math.ceil(middle)]) / 2,
    meanNoticeHours: runOuts.length === 0 ? null : notices.reduce((sum, hours) => sum + hours, 0) / runOuts.length,
    lasted: lasted.length,
    falseAlarms: lasted.filter(({ warnedAtMs }) => warnedAtMs !== undefined).length,
    unscored: outcomes.length - runOuts.length - lasted.length,
  };
}

/** Feeds readings one at a time, as the hub does, so that no rule sees the future. */
function replay({ windowMinutes, measures }: Series, warns: Warns): Outcome[] {
  const outcomes = new Map<number, Outcome>();
  let track: Track | null = null;
  for (const measure of measures) {
    const before: Cycle | undefined = track?.current;
    track = follow(track, measure);
    const { current } = track;
    const ended = before && before.firstSeenAtMs !== current.firstSeenAtMs && outcomes.get(before.firstSeenAtMs);
    if (ended) ended.ending = endingOf(before, measure.atMs).ending;
    if (measure.usedPercent === 0) continue;

    const outcome = outcomes.get(current.firstSeenAtMs) ?? {};
    outcomes.set(current.firstSeenAtMs, outcome);
    if (measure.usedPercent >= 100) outcome.emptyAtMs ??= measure.atMs;
    if (outcome.emptyAtMs === undefined && outcome.warnedAtMs === undefined && warns(current, windowMinutes)) {
      outcome.warnedAtMs = measure.atMs;
    }
  }
  return [...outcomes.values()];
}
