import { setImmediate as nextTurn } from 'node:timers/promises';
import { Clock } from './clock.js';

interface Timer {
  dueMs: number;
  everyMs?: number;
  act: () => void;
}

export class ManualClock extends Clock {
  private readonly timers = new Set<Timer>();
  private setByMs = 0;

  constructor(private nowMs = Date.parse('2027-01-04T09:00:00Z')) {
    super();
  }

  override now() {
    return this.nowMs;
  }

  override wallMs() {
    return this.nowMs + this.setByMs;
  }

  /** As when the machine's clock is set. */
  jump(ms: number) {
    this.setByMs += ms;
  }

  override after(ms: number, act: () => void) {
    return this.add({ dueMs: this.nowMs + ms, act });
  }

  override every(ms: number, act: () => void) {
    return this.add({ dueMs: this.nowMs + ms, everyMs: ms, act });
  }

  /** Runs every timer that falls due, in order, and lets promises settle after each. */
  async advance(ms: number) {
    const untilMs = this.nowMs + ms;
    for (;;) {
      const [next] = [...this.timers].sort((one, other) => one.dueMs - other.dueMs);
      if (!next || next.dueMs > untilMs) break;
      this.nowMs = Math.max(this.nowMs, next.dueMs);
      if (next.everyMs) next.dueMs += next.everyMs;
      else this.timers.delete(next);
      next.act();
      await nextTurn();
    }
    this.nowMs = untilMs;
  }

  /** As a laptop sleeps: the time moves on, and timers stand still. */
  sleep(ms: number) {
    this.nowMs += ms;
    for (const timer of this.timers) timer.dueMs += ms;
  }

  private add(timer: Timer) {
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }
}
