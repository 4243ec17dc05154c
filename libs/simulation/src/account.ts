import type { HarnessName } from '@leeway/protocol';
import { DAY_MS, HOUR_MS } from '@leeway/protocol/durations';

export const WINDOW_MS = { session: 5 * HOUR_MS, week: 7 * DAY_MS } as const;

/** A whole session is worth this share of a week. */
const WEEKS_PER_SESSION = 0.14;

export interface SimulatedWindow {
  kind: keyof typeof WINDOW_MS;
  /** Set when it bounds only this model. */
  model?: string;
  usedPercent: number;
  resetsAtMs: number;
}

export interface SimulatedAccount {
  name: string;
  harness: HarnessName;
  /** As Leeway names it: `max_20x`, `plus`. */
  plan: string;
  /** As they stood at `setAtMs`. */
  windows: SimulatedWindow[];
  setAtMs: number;
  /** `lapsed`, `slowed` and `overloaded` fail every model request; `usage-refused` fails every usage read. */
  fault: 'signed-out' | 'lapsed' | 'slowed' | 'overloaded' | 'usage-refused' | null;
}

/** Quota that a run used, in percent of a session. */
export interface Burn {
  atMs: number;
  percent: number;
  model: string | null;
}

export function simulatedWindow(
  kind: SimulatedWindow['kind'],
  usedPercent: number,
  hoursToReset: number,
): SimulatedWindow {
  return { kind, usedPercent, resetsAtMs: Math.round((Date.now() + hoursToReset * HOUR_MS) / 1000) * 1000 };
}

/** `group` is Claude's organisation, or Codex's workspace. */
export function identityOf({ name }: { name: string }): Record<'group' | 'user' | 'email', string> {
  return { group: `group-${name}`, user: `user-${name}`, email: `${name}@example.test` };
}

function bounds(window: SimulatedWindow, model: string | null): boolean {
  return !window.model || (model ?? '').toLowerCase().includes(window.model.toLowerCase());
}

/** The window after every reset and burn up to now. */
export function windowAt(window: SimulatedWindow, setAtMs: number, burns: Burn[], nowMs: number): SimulatedWindow {
  const lengthMs = WINDOW_MS[window.kind];
  const resets = nowMs < window.resetsAtMs ? 0 : Math.floor((nowMs - window.resetsAtMs) / lengthMs) + 1;
  const resetsAtMs = window.resetsAtMs + resets * lengthMs;
  const sinceMs = Math.max(setAtMs, resetsAtMs - lengthMs);
  const burnt = burns
    .filter(({ atMs, model }) => atMs > sinceMs && bounds(window, model))
    .reduce((sum, { percent }) => sum + percent * (window.kind === 'week' ? WEEKS_PER_SESSION : 1), 0);
  return { ...window, resetsAtMs, usedPercent: Math.min(100, (resets > 0 ? 0 : window.usedPercent) + burnt) };
}

export function usedUpWindow({ windows }: SimulatedAccount, model: string | null): SimulatedWindow | undefined {
  return windows.find((window) => window.usedPercent >= 100 && bounds(window, model));
}
