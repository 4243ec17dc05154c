import { hasEnded } from '@leeway/protocol/task-status';
import type { TaskRow } from './task-row.js';

/** Notes what the digest tells later: how long the task waited for each reason, and when the hub heard of its end. */
export function withTimes(before: TaskRow, after: TaskRow, now: Date): TaskRow {
  const endHeardAt = after.endHeardAt ?? (hasEnded(after.status) ? now : null);
  const reason = before.waiting?.reason;
  if (reason === after.waiting?.reason) return { ...after, endHeardAt };
  const waitedMs = { ...before.waitedMs };
  if (reason && before.waitingSince) {
    waitedMs[reason] = (waitedMs[reason] ?? 0) + Math.max(0, now.getTime() - before.waitingSince.getTime());
  }
  return { ...after, endHeardAt, waitedMs, waitingSince: after.waiting && now };
}
