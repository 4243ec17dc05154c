import { endingOf, forecastRunOut, isIdle, isoTime, pointsOf, type Rhythm } from '@leeway/allocation';
import type { AccountHistory, EndedWindow, WindowHistory } from '@leeway/protocol';
import type { AccountRecord } from '../accounts/records.js';
import type { StoredCycle } from './cycle-row.js';

/** When a cycle was first known to be over, or null while it runs. */
export function overAtMs({ replacedAtMs, resetsAtMs }: StoredCycle, nowMs: number): number | null {
  return replacedAtMs ?? (resetsAtMs !== null && resetsAtMs <= nowMs ? resetsAtMs : null);
}

/** `cycles` are oldest first. Points from before `sinceMs` are left out. */
export function presentHistory(
  { id: accountId, trends }: Pick<AccountRecord, 'id' | 'trends'>,
  cycles: StoredCycle[],
  sinceMs: number,
  nowMs: number,
): AccountHistory {
  const windows = new Map<string, WindowHistory>();
  const ended: EndedWindow[] = [];
  for (const cycle of cycles) {
    const { windowId: id, model, windowMinutes } = cycle;
    const window = windows.get(id) ?? { id, model, windowMinutes, points: [], forecast: null };
    windows.set(id, window);
    for (const { atMs, usedPercent } of pointsOf(cycle)) {
      if (atMs < sinceMs) continue;
      window.points.push({ observedAt: isoTime(atMs), usedPercent, resetsAt: isoTime(cycle.resetsAtMs) });
    }

    const overAt = overAtMs(cycle, nowMs);
    if (overAt === null) window.forecast = presentForecast(cycle, trends[id]?.rhythm);
    else if (!isIdle(cycle)) ended.push(presentEnding(cycle, overAt));
  }
  ended.sort((one, other) => other.endedAt.localeCompare(one.endedAt));
  return { accountId, windows: [...windows.values()], ended };
}

function presentForecast(cycle: StoredCycle, rhythm?: Rhythm | null): WindowHistory['forecast'] {
  const runOut = forecastRunOut(cycle, cycle.windowMinutes, rhythm);
  return runOut && { runsOutAt: isoTime(runOut.atMs), basis: runOut.basis, evidence: runOut.evidence };
}

function presentEnding(cycle: StoredCycle, overAt: number): EndedWindow {
  const { endedAtMs, ending, usedPercent } = endingOf(cycle, overAt);
  return {
    windowId: cycle.windowId,
    windowMinutes: cycle.windowMinutes,
    endedAt: isoTime(endedAtMs),
    ending,
    usedPercent,
    unusedPercent: Math.max(0, 100 - usedPercent),
  };
}
