import { follow, type LearnedCost, type Track } from '@leeway/allocation';
import { type Reading, type UsageWindow, windowKind } from '@leeway/protocol';
import { SKEW_TOLERANCE_MS } from '../machines/clock-skew.js';
import { cycleId, type StoredCycle } from './cycle-row.js';

export interface AccountReading {
  accountId: string;
  reading: Reading;
  spareUsed?: LearnedCost['spareUsed'];
}

/** The cycles that these readings begin or change. `stored` is in the order they were replaced, present ones last. */
export function advance(
  stored: readonly StoredCycle[],
  readings: readonly AccountReading[],
  nowMs: number,
): StoredCycle[] {
  const earliestMs = Math.min(...readings.map(({ reading }) => Date.parse(reading.observedAt)));
  const tracks = new Map<string, Track>();
  for (const cycle of stored) {
    const key = `${cycle.accountId}:${cycle.windowId}`;
    tracks.set(key, { current: notAfter(nowMs, cycle, earliestMs), previous: tracks.get(key)?.current ?? null });
  }

  const changed = new Map<string, StoredCycle>();
  const note = (cycle: StoredCycle): unknown => changed.set(cycleId(cycle), cycle);
  for (const { accountId, reading, spareUsed } of readings) {
    const atMs = Date.parse(reading.observedAt);
    for (const [windowId, { model = null, windowMinutes, usedPercent, resetsAt }] of byKind(reading.windows)) {
      if (usedPercent === null) continue;
      const key = `${accountId}:${windowId}`;
      const before = tracks.get(key) ?? null;
      const resetsAtMs = resetsAt === null ? null : Date.parse(resetsAt);
      const track = follow(before, { atMs, usedPercent, sparePercent: spareUsed?.[windowId], resetsAtMs });
      tracks.set(key, track);

      const { current, previous } = track;
      const window = { accountId, windowId, model, windowMinutes };
      if (current !== before?.current) note({ ...current, ...window, replacedAtMs: null, stray: false });
      if (previous !== null && previous !== before?.previous) {
        note({ ...previous, ...window, replacedAtMs: atMs, stray: previous.firstSeenAtMs > current.firstSeenAtMs });
      }
    }
  }
  return [...changed.values()];
}

/** Points in the future were taken while the hub's clock was fast, and every true reading would seem older. */
function notAfter(nowMs: number, cycle: StoredCycle, readAtMs: number): StoredCycle {
  const { earlier, latest, doubted } = cycle;
  if ((doubted ?? latest).atMs <= nowMs + SKEW_TOLERANCE_MS) return cycle;
  const past = [...earlier, latest].filter(({ atMs }) => atMs <= nowMs);
  const first = { atMs: readAtMs, usedPercent: latest.usedPercent };
  return { ...cycle, earlier: past.slice(0, -1), latest: past.at(-1) ?? first, doubted: null };
}

/** Of two windows of one kind, the fuller is the one that bounds the work. */
function byKind(windows: readonly UsageWindow[]): Map<string, UsageWindow> {
  const fullestLast = windows.toSorted((one, other) => (one.usedPercent ?? -1) - (other.usedPercent ?? -1));
  return new Map(fullestLast.map((window) => [windowKind(window), window]));
}
