import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type Cancel, Clock } from './clock.js';
import { Listeners } from './listeners.js';

const LOOK_EVERY_MS = 1000;
const SHORTEST_SLEEP_MS = 3000;

/** Timers stand still while a laptop sleeps or a process is frozen, and the clock does not. */
@Injectable()
export class SleepDetector implements OnModuleDestroy {
  private lookedAtMs: number;
  private readonly wakings = new Listeners<{ sleptMs: number }>();
  private readonly stopLooking: Cancel;
  readonly onWaking = this.wakings.add;

  constructor(private readonly clock: Clock) {
    this.lookedAtMs = clock.now();
    this.stopLooking = clock.every(LOOK_EVERY_MS, () => this.look());
  }

  /** For whoever must know now: after a sleep, any other timer may fire before this one's. */
  look(): void {
    const sleptMs = this.clock.now() - this.lookedAtMs;
    this.lookedAtMs += sleptMs;
    if (sleptMs > SHORTEST_SLEEP_MS) this.wakings.tell({ sleptMs });
  }

  onModuleDestroy(): void {
    this.stopLooking();
  }
}
