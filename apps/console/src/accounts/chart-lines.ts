import type { PacedWindow, WindowHistory } from '@leeway/protocol';
import { DAY_MS, MINUTE_MS } from '@leeway/protocol/durations';

export interface ChartPoint {
  atMs: number;
  percent: number;
}

export interface ChartLines {
  used: ChartPoint[];
  /** From the last reading to empty, or else to the reset. */
  projected: ChartPoint[];
  evenPace: ChartPoint[];
  resetsAtMs: number | null;
}

/** Enough to compare this window with the one before it. */
const WINDOWS_SHOWN = 2;

export function chartLines(history: WindowHistory, window: PacedWindow | undefined): ChartLines {
  const lengthMs = history.windowMinutes * MINUTE_MS;
  const points = history.points.map(({ observedAt, usedPercent }) => ({
    atMs: Date.parse(observedAt),
    percent: Math.min(usedPercent, 100),
  }));
  const last = points.at(-1);
  const resetsAtMs = window?.state === 'measured' && window.resetsAt ? Date.parse(window.resetsAt) : null;
  const fromMs = (resetsAtMs ?? last?.atMs ?? 0) - WINDOWS_SHOWN * lengthMs;
  const used = points.filter(({ atMs }) => atMs >= fromMs);
  if (!last || !window || resetsAtMs === null) return { used, projected: [], evenPace: [], resetsAtMs };

  const end = projectedEnd(window, last, resetsAtMs);
  return {
    used,
    projected: end && end.atMs > last.atMs && last.percent < 100 ? [last, end] : [],
    evenPace: [
      { atMs: resetsAtMs - lengthMs, percent: 0 },
      { atMs: resetsAtMs, percent: 100 },
    ],
    resetsAtMs,
  };
}

function projectedEnd({ pace }: PacedWindow, last: ChartPoint, resetsAtMs: number): ChartPoint | null {
  const { runsOutAt } = pace;
  if (runsOutAt && Date.parse(runsOutAt) < resetsAtMs) return { atMs: Date.parse(runsOutAt), percent: 100 };
  if (pace.percentPerDay === null) return null;
  const percent = last.percent + (pace.percentPerDay * (resetsAtMs - last.atMs)) / DAY_MS;
  return { atMs: resetsAtMs, percent: Math.min(percent, 100) };
}
