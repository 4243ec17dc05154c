import { SECOND_MS } from '@leeway/protocol/durations';
import type { Clock } from '../platform/clock.js';

interface Waiter {
  admit: () => void;
}

/** Callers who wait their turn, oldest first, each for no longer than it said. */
export class BoundedWaits {
  private readonly waiters = new Set<Waiter>();

  constructor(
    private readonly clock: Clock,
    private readonly hasRoom: () => boolean,
  ) {}

  /** `enter` runs at the moment of admission, before the next caller is weighed. Null if the wait ran out. */
  wait<Entry>(seconds: number, gone: AbortSignal, enter: () => Entry): Promise<Entry | null> {
    return new Promise((resolve) => {
      const leave = (): void => {
        this.waiters.delete(waiter);
        cancelTimer();
      };
      const giveUp = (): void => {
        leave();
        resolve(null);
      };
      const waiter: Waiter = {
        admit: () => {
          leave();
          resolve(enter());
        },
      };
      const cancelTimer = this.clock.after(seconds * SECOND_MS, giveUp);
      gone.addEventListener('abort', giveUp);
      if (!gone.aborted) this.waiters.add(waiter);
      this.admit();
      if (seconds === 0 || gone.aborted) giveUp();
    });
  }

  admit(): void {
    for (const waiter of this.waiters) {
      if (!this.hasRoom()) return;
      waiter.admit();
    }
  }
}
