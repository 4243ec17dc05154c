import type { Reading, UsageWindow } from '@leeway/protocol';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { END_MS, START_MS } from './workload.js';

const WEEK_MS = 7 * DAY_MS;
const SESSION_MS = 5 * HOUR_MS;

/** What is true of an account, whatever Leeway assumes. */
export interface Plan {
  /** The weight that Leeway is told. */
  weight: number;
  weekPoints: number;
  sessionShare: number;
  /** How far through its week it starts, and how much of the week is used by then. */
  weekRun: number;
  startingUse: number;
  /** When the vendor starts a new week before its time, soonest first. */
  earlyResetsMs: number[];
}

export interface EndedWeek {
  points: number;
  unusedPoints: number;
  wasEarly: boolean;
}

interface Meter {
  id: string;
  lengthMs: number;
  points: number;
  used: number;
  /** Null for a session that nothing has started. */
  resetsAtMs: number | null;
}

/** The truth about one account, which a policy sees only through readings and limits. */
export class VendorAccount {
  /** Only the weeks that lay wholly inside the run: no policy had a fair chance at the others. */
  readonly endedWeeks: EndedWeek[] = [];
  private readonly week: Meter & { resetsAtMs: number };
  private readonly session: Meter;
  private readonly earlyResetsMs: number[];

  constructor({ weekPoints: points, sessionShare, weekRun, startingUse, earlyResetsMs }: Plan) {
    const resetsAtMs = START_MS + Math.round((1 - weekRun) * WEEK_MS);
    this.week = { id: 'week', lengthMs: WEEK_MS, points, used: points * startingUse, resetsAtMs };
    this.session = { id: 'session', lengthMs: SESSION_MS, points: points * sessionShare, used: 0, resetsAtMs: null };
    this.earlyResetsMs = [...earlyResetsMs];
  }

  passTime(nowMs: number) {
    const { week, session, earlyResetsMs } = this;
    if (session.resetsAtMs !== null && session.resetsAtMs <= nowMs)
      Object.assign(session, { used: 0, resetsAtMs: null });
    const wasEarly = earlyResetsMs.length > 0 && earlyResetsMs[0] <= nowMs;
    if (!wasEarly && week.resetsAtMs > nowMs) return;
    if (week.resetsAtMs - WEEK_MS >= START_MS && nowMs <= END_MS) {
      this.endedWeeks.push({ points: week.points, unusedPoints: week.points - week.used, wasEarly });
    }
    Object.assign(week, { used: 0, resetsAtMs: (wasEarly ? earlyResetsMs.shift()! : week.resetsAtMs) + WEEK_MS });
  }

  /** Answers with the time that the limit lifts, if these points reach one. */
  spend(points: number, nowMs: number): number | null {
    const { week, session } = this;
    session.resetsAtMs ??= nowMs + SESSION_MS;
    const weekLeft = week.points - week.used;
    const granted = Math.min(points, weekLeft, session.points - session.used);
    week.used += granted;
    session.used += granted;
    if (granted === points) return null;
    return granted === weekLeft ? week.resetsAtMs : session.resetsAtMs;
  }

  read(nowMs: number): Reading {
    const windowOf = ({ id, lengthMs, points, used, resetsAtMs }: Meter): UsageWindow => ({
      id,
      usedPercent: Math.round((100 * used) / points),
      windowMinutes: lengthMs / MINUTE_MS,
      resetsAt: resetsAtMs === null ? null : isoOf(resetsAtMs),
    });
    return { observedAt: isoOf(nowMs), windows: [windowOf(this.session), windowOf(this.week)] };
  }
}

/** Every run goes through the same few thousand instants, and formatting them is most of a reading's cost. */
const isoTimes = new Map<number, string>();
function isoOf(atMs: number): string {
  if (!isoTimes.has(atMs)) isoTimes.set(atMs, new Date(atMs).toISOString());
  return isoTimes.get(atMs)!;
}
