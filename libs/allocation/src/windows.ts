import { type AccountWindow, type Reading, SPEND_CAP, type UsageWindow, windowKind } from '@leeway/protocol';
import { DAY_MS, durationWords, MINUTE_MS } from '@leeway/protocol/durations';

export const WEEK_MS = 7 * DAY_MS;

/** Vendors' reset times wobble by seconds from one read to the next. */
const SAME_RESET_TOLERANCE_MS = 2 * MINUTE_MS;

/** A window has no pace until this share of it has run. */
const PACE_NEEDS_SHARE = 0.05;

/** Codex can show 1% on a window that nothing has used. */
export const UNUSED_PERCENT = 1;

/** A window of a reading, as it stands at one moment. */
export interface WindowNow {
  id: string;
  /** What it is known by from one reading to the next. */
  kind: string;
  model: string | null;
  lengthMs: number;
  state: AccountWindow['state'];
  usedPercent: number | null;
  /** Null unless the window is running towards a known reset. */
  resetsAtMs: number | null;
  /** A whole window when it has not started. */
  untilResetMs: number;
  /** The window's own average. Null while it is too early to tell. */
  percentPerDay: number | null;
  /** Set only when that average empties the window before its reset. */
  runsOutAtMs: number | null;
}

type Timing = Pick<WindowNow, 'lengthMs' | 'untilResetMs'>;

export function isSameReset(aMs: number, bMs: number): boolean {
  return Math.abs(aMs - bMs) <= SAME_RESET_TOLERANCE_MS;
}

/** Whether two readings of one kind of window have no reset between them. */
export function isSameCycle(before: WindowNow, after: WindowNow): boolean {
  if (before.state === 'assumed') return false;
  return before.resetsAtMs === null || isSameReset(before.resetsAtMs, after.resetsAtMs ?? Infinity);
}

/** A week or longer. */
export function isWeekly(window: Pick<UsageWindow, 'windowMinutes'> | Pick<WindowNow, 'lengthMs'>): boolean {
  return lengthOf(window) >= WEEK_MS;
}

/** "session", "week", "opus week": by its length, whatever its id, unless it is a spend cap. */
export function windowName(
  window: { id?: string } & (Pick<UsageWindow, 'windowMinutes' | 'model'> | Pick<WindowNow, 'lengthMs' | 'model'>),
): string {
  if (window.id === SPEND_CAP) return 'spend cap';
  const lengthMs = lengthOf(window);
  const period = lengthMs < DAY_MS ? 'session' : lengthMs === WEEK_MS ? 'week' : `${durationWords(lengthMs)} window`;
  return window.model ? `${window.model} ${period}` : period;
}

function lengthOf(window: Pick<UsageWindow, 'windowMinutes'> | Pick<WindowNow, 'lengthMs'>): number {
  return 'lengthMs' in window ? window.lengthMs : window.windowMinutes * MINUTE_MS;
}

export function elapsedMs({ lengthMs, untilResetMs }: Timing): number {
  return Math.max(0, lengthMs - untilResetMs);
}

export function averagePercentPerDay(timing: Timing, usedPercent: number): number | null {
  const elapsed = elapsedMs(timing);
  return elapsed < PACE_NEEDS_SHARE * timing.lengthMs ? null : usedPercent / (elapsed / DAY_MS);
}

export function windowAt(window: UsageWindow, observedAtMs: number, nowMs: number): WindowNow {
  const { id, usedPercent } = window;
  const lengthMs = lengthOf(window);
  const resetsAtMs = window.resetsAt === null ? null : Date.parse(window.resetsAt);
  const idle: WindowNow = {
    id,
    kind: windowKind(window),
    model: window.model ?? null,
    lengthMs,
    state: 'not-started',
    usedPercent,
    resetsAtMs: null,
    untilResetMs: lengthMs,
    percentPerDay: null,
    runsOutAtMs: null,
  };
  if (usedPercent === null) return { ...idle, state: 'unknown' };
  if (resetsAtMs === null) return idle;
  const slidesForward = usedPercent <= UNUSED_PERCENT && isSameReset(resetsAtMs, observedAtMs + lengthMs);
  if (slidesForward) return idle;
  if (resetsAtMs <= nowMs) return { ...idle, state: 'assumed', usedPercent: 0 };

  const untilResetMs = resetsAtMs - nowMs;
  const percentPerDay = averagePercentPerDay({ lengthMs, untilResetMs }, usedPercent);
  const untilEmptyMs = percentPerDay ? (Math.max(0, 100 - usedPercent) / percentPerDay) * DAY_MS : Infinity;
  const runsOutAtMs = untilEmptyMs < untilResetMs ? nowMs + untilEmptyMs : null;
  return { ...idle, state: 'measured', resetsAtMs, untilResetMs, percentPerDay, runsOutAtMs };
}

export function windowsAt(reading: Reading | null, nowMs: number): WindowNow[] {
  if (!reading) return [];
  const observedAtMs = Date.parse(reading.observedAt);
  return reading.windows.map((window) => windowAt(window, observedAtMs, nowMs));
}
