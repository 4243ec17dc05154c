import type { Reading, UsageWindow } from '@leeway/protocol';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';

const WEEK_MS = 7 * DAY_MS;
const SESSION_MS = 5 * HOUR_MS;
const SESSION_SHARE = 0.14;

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
  expiredPoints = 0;
  resetPoints = 0;
  private readonly week: Meter & { resetsAtMs: number };
  private readonly session: Meter;

  /** It starts `weekRun` of the way through its week, used at an even `load`. */
  constructor(weight: number, weekRun: number, load: number, nowMs: number) {
    const points = 100 * weight;
    const resetsAtMs = nowMs + Math.round((1 - weekRun) * WEEK_MS);
    this.week = { id: 'week', lengthMs: WEEK_MS, points, used: points * weekRun * load, resetsAtMs };
    this.session = { id: 'session', lengthMs: SESSION_MS, points: points * SESSION_SHARE, used: 0, resetsAtMs: null };
  }

  passTime(nowMs: number) {
    const { week, session } = this;
    if (session.resetsAtMs !== null && session.resetsAtMs <= nowMs)
      Object.assign(session, { used: 0, resetsAtMs: null });
    if (week.resetsAtMs > nowMs) return;
    this.expiredPoints += week.points - week.used;
    this.resetPoints += week.points;
    Object.assign(week, { used: 0, resetsAtMs: week.resetsAtMs + WEEK_MS });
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
      resetsAt: resetsAtMs === null ? null : new Date(resetsAtMs).toISOString(),
    });
    return { observedAt: new Date(nowMs).toISOString(), windows: [windowOf(this.session), windowOf(this.week)] };
  }
}
