import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type Cancel, Clock } from './clock.js';
import { Listeners } from './listeners.js';

const LOOK_EVERY_MS = 1000;
const SHORTEST_SLEEP_MS = 15_000;

/** Timers stand still while a laptop sleeps and its clock does not, so a sleep shows as a jump. */
@Injectable()
export class SleepWatch implements OnModuleDestroy {
  private readonly wakings = new Listeners();
  private readonly stopLooking: Cancel;
  readonly onWaking = this.wakings.add;

  constructor(clock: Clock) {
    let lookedAtMs = clock.now();
    this.stopLooking = clock.every(LOOK_EVERY_MS, () => {
      const gapMs = clock.now() - lookedAtMs;
      lookedAtMs += gapMs;
      if (gapMs > SHORTEST_SLEEP_MS) this.wakings.tell();
    });
  }

  onModuleDestroy(): void {
    this.stopLooking();
  }
}
