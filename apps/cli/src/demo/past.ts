import type { ProfileReport, Report, UsageWindow } from '@leeway/protocol';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { identityOf, type SimulatedWindow, WINDOW_MS } from '@leeway/simulation';
import type { DemoAccount } from './cast.js';

const STEP_MS = 3 * HOUR_MS;
const STEPS = 64;

/** Work done up to a time, by someone who is busy by day and nearly idle by night. */
function effort(atMs: number): number {
  const perRadianMs = DAY_MS / (2 * Math.PI);
  return atMs - 0.95 * perRadianMs * Math.sin(atMs / perRadianMs);
}

function weekAt(week: SimulatedWindow, lastWeekPercent: number, atMs: number, nowMs: number): UsageWindow {
  const isThisWeek = atMs >= week.resetsAtMs - WINDOW_MS.week;
  const resetsAtMs = week.resetsAtMs - (isThisWeek ? 0 : WINDOW_MS.week);
  const [endMs, endPercent] = isThisWeek ? [nowMs, week.usedPercent] : [resetsAtMs - DAY_MS / 2, lastWeekPercent];
  const atStart = effort(resetsAtMs - WINDOW_MS.week);
  const share = Math.min(1, Math.max(0, (effort(atMs) - atStart) / (effort(endMs) - atStart)));
  return {
    id: week.model ? `week:${week.model.toLowerCase()}` : 'week',
    model: week.model?.toLowerCase(),
    usedPercent: Math.floor(endPercent * share),
    windowMinutes: WINDOW_MS.week / MINUTE_MS,
    resetsAt: new Date(resetsAtMs).toISOString(),
  };
}

function profileAt(account: DemoAccount, atMs: number, nowMs: number): ProfileReport {
  const { harness, name, plan, windows, lastWeekPercent } = account;
  const weeks = windows.filter(({ kind }) => kind === 'week').map((week) => weekAt(week, lastWeekPercent, atMs, nowMs));
  const { group, user, email } = identityOf(account);
  const usage = { observedAt: new Date(atMs).toISOString(), windows: weeks };
  return { harness, label: name, identity: `${group}:${user}`, email, plan, usable: true, usage };
}

/** What a machine would have reported of these accounts over the last eight days, oldest first. */
export function pastReports(accounts: DemoAccount[], nowMs: number): Report[] {
  return Array.from({ length: STEPS }, (_, step) => ({
    accounts: accounts.map((account) => profileAt(account, nowMs - (STEPS - step) * STEP_MS, nowMs)),
  }));
}
