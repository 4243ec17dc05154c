import {
  type AccountState,
  type AllocationSettings,
  type BookedWindow,
  type Course,
  courseOf,
  isoTime,
  isWeekly,
  progressOf,
  rankAccounts,
} from '@leeway/allocation';
import type { UsageWindow } from '@leeway/protocol';
import { placesOf, stateOf } from '../accounts/account-states.js';
import type { Draft } from '../accounts/draft.js';
import type { MachineDirectory } from '../machines/machine-directory.js';

const NO_USE: Course = () => 0;

/** The readings that accounts should give as a plan's clock moves on. */
export class ProjectedReadings {
  /** By account and window, as each was before the plan. */
  private readonly courses = new Map<string, Course>();

  constructor(
    private readonly directory: MachineDirectory,
    private readonly settings: AllocationSettings,
  ) {}

  /** Gives each account a reading of the draft's own time. */
  read(draft: Draft): void {
    const { nowMs } = draft;
    const states = draft.all().map((account) => stateOf(account, placesOf(account.profiles, this.directory), nowMs));
    for (const { account, windows } of rankAccounts(states, this.settings, nowMs)) {
      const { id, reading } = account;
      if (!reading) continue;
      const projected = windows.flatMap((window, index) => {
        const read = reading.windows[index];
        return read ? this.project(read, window, { account, fromMs: Date.parse(reading.observedAt), nowMs }) : [];
      });
      const spareUsed = Object.fromEntries(
        windows.map((window) => [window.kind, window.sparePercent + unreadUse(window, account).spare]),
      );
      draft.change(id, ({ cost }) => ({
        reading: { ...reading, observedAt: isoTime(nowMs), windows: projected },
        cost: { ...cost, unread: [], spareUsed },
      }));
    }
  }

  /** A week keeps to its course, unless the plan's own work is faster. Spare work comes on top. */
  private project(
    read: UsageWindow,
    window: BookedWindow,
    { account, fromMs, nowMs }: { account: AccountState; fromMs: number; nowMs: number },
  ): UsageWindow {
    if (window.usedPercent === null) return read;
    const key = `${account.id} ${window.id}`;
    const course = this.courses.get(key) ?? (isWeekly(window) ? courseOf(progressOf(window, nowMs)) : null) ?? NO_USE;
    this.courses.set(key, course);
    const isRunning = window.resetsAtMs !== null;
    const { spare, other } = unreadUse(window, account);
    const usual = isRunning && nowMs > fromMs ? course(fromMs, nowMs) : 0;
    const added = spare + Math.max(other, usual);
    const resetsAt = isRunning ? read.resetsAt : added > 0 ? isoTime(nowMs + window.lengthMs) : null;
    return { ...read, usedPercent: Math.min(100, window.usedPercent + added), resetsAt };
  }
}

/** The percent that its seats have used since the last reading. */
function unreadUse({ draws }: BookedWindow, { bookings }: AccountState): { spare: number; other: number } {
  const use = { spare: 0, other: 0 };
  for (const [index, { unread }] of draws.entries()) use[bookings[index]?.isSpare ? 'spare' : 'other'] += unread;
  return use;
}
