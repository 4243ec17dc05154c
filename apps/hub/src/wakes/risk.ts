import { isWeekly, runOutToWarnOf, type RunOut } from '@leeway/allocation';
import type { UsageSettings } from '@leeway/protocol';
import type { StoredCycle } from '../history/cycle-row.js';

export type Risk = { kind: 'run-out'; cycle: StoredCycle; runOut: RunOut } | { kind: 'ran-out'; cycle: StoredCycle };

export function riskOf(cycle: StoredCycle, settings: UsageSettings): Risk | null {
  // A full window stops work whether or not a second reading has confirmed it.
  if (Math.max(cycle.latest.usedPercent, cycle.doubted?.usedPercent ?? 0) >= 100) return { kind: 'ran-out', cycle };
  const runOut = runOutToWarnOf(cycle, cycle.windowMinutes, settings);
  return runOut && { kind: 'run-out', cycle, runOut };
}

/** A full session is everyday news, and only for those who work on that account. */
export function concernsEveryLead({ cycle }: Risk): boolean {
  return isWeekly(cycle);
}
