import { type AllocationSettings, type BookedWindow, isoTime, isWeekly, rankAccounts } from '@leeway/allocation';
import { DAY_MS, type Reading, type UsageWindow } from '@leeway/protocol';
import { placesOf, stateOf } from '../accounts/account-states.js';
import type { Draft } from '../accounts/draft.js';
import type { MachineDirectory } from '../machines/machine-directory.js';

/** The readings that accounts should give as a plan's clock moves on. */
export class ProjectedReadings {
  /** Percent a day, by account and window, as it was before the plan. */
  private readonly paces = new Map<string, number>();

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
        return read ? this.project(read, window, { id, reading, nowMs }) : [];
      });
      draft.change(id, () => ({ reading: { ...reading, observedAt: isoTime(nowMs), windows: projected } }));
    }
  }

  /** A week goes on at its usual pace, unless the plan's own work is faster. */
  private project(
    read: UsageWindow,
    window: BookedWindow,
    { id, reading, nowMs }: { id: string; reading: Reading; nowMs: number },
  ): UsageWindow {
    if (window.usedPercent === null) return read;
    const key = `${id} ${window.id}`;
    const pace = this.paces.get(key) ?? (isWeekly(window) ? (window.percentPerDay ?? 0) : 0);
    this.paces.set(key, pace);
    const isRunning = window.resetsAtMs !== null;
    const usual = isRunning ? (pace * Math.max(0, nowMs - Date.parse(reading.observedAt))) / DAY_MS : 0;
    const added = Math.max(
      usual,
      window.draws.reduce((sum, { unread }) => sum + unread, 0),
    );
    const resetsAt = isRunning ? read.resetsAt : added > 0 ? isoTime(nowMs + window.lengthMs) : null;
    return { ...read, usedPercent: Math.min(100, window.usedPercent + added), resetsAt };
  }
}
