import { isSameReset } from '@leeway/allocation';
import { MINUTE_MS, type ProfileReport, type Reading } from '@leeway/protocol';

/** A read that learnt less than the last one keeps what was known, unless somebody else has signed in. */
export function afterRead(last: ProfileReport | undefined, next: ProfileReport, nowMs: number): ProfileReport {
  if (!last || !sameAccount(last, next)) return next;
  // A reading from the future would outlast every true one. The clock has been put back.
  const lastUsage = last.usage && Date.parse(last.usage.observedAt) <= nowMs ? last.usage : null;
  return {
    ...next,
    identity: next.identity ?? last.identity,
    email: next.email ?? last.email,
    plan: next.plan ?? (next.reason ? last.plan : null),
    usage: next.usage ? topUp(next.usage, lastUsage) : last.usage,
  };
}

export function sameAccount(last: ProfileReport, next: ProfileReport): boolean {
  if (last.identity && next.identity) return last.identity === next.identity;
  return next.email === null || next.email === last.email;
}

export function newerOf(one: Reading | null, other: Reading | null): Reading | null {
  return !one || (other && msBetween(one, other) > 0) ? other : one;
}

/**
 * A running task sees only some windows, but a reading replaces them all. The rest are carried over:
 * use only rises within a window, so an older figure is still a floor.
 */
export function topUp(base: Reading, partial: Reading | null): Reading {
  if (!partial || msBetween(base, partial) <= 0) return base;
  const unseen = base.windows.filter(({ id }) => !partial.windows.some((window) => window.id === id));
  const { paidOverage } = base;
  return { ...(paidOverage && { paidOverage }), ...partial, windows: [...partial.windows, ...unseen] };
}

/** Tasks repeat the same figures with every model call, and each change that is reported costs the hub a write. */
export function isNews(last: Reading | null, partial: Reading): boolean {
  if (!last) return true;
  const moved = partial.windows.some(
    ({ id, usedPercent }) => last.windows.find((window) => window.id === id)?.usedPercent !== usedPercent,
  );
  return msBetween(last, partial) > (moved ? 0 : MINUTE_MS);
}

/** For figures of uncertain age. Use only rises until a reset, so a lower figure or an earlier reset is an older one. */
export function isBehind(figures: Reading, known: Reading | null): boolean {
  return figures.windows.some(({ id, usedPercent, resetsAt }) => {
    const other = known?.windows.find((window) => window.id === id);
    if (!other?.resetsAt || !resetsAt) return false;
    const [resetMs, otherResetMs] = [Date.parse(resetsAt), Date.parse(other.resetsAt)];
    return isSameReset(resetMs, otherResetMs) ? (usedPercent ?? 0) < (other.usedPercent ?? 0) : resetMs < otherResetMs;
  });
}

function msBetween(earlier: Reading, later: Reading): number {
  return Date.parse(later.observedAt) - Date.parse(earlier.observedAt);
}
