import { MINUTE_MS } from '@leeway/protocol';
import type { Clock } from './clock.js';
import { Refusal } from './refusal.js';

/** What a rate limit has counted for each caller. It forgets everything each minute, so it cannot grow. */
export class ThisMinute<Count> {
  private readonly counted = new Map<string, Count>();
  private endsAtMs = 0;

  constructor(private readonly clock: Clock) {}

  get counts(): Map<string, Count> {
    const nowMs = this.clock.nowMs();
    const wasSetBack = nowMs < this.endsAtMs - MINUTE_MS;
    if (nowMs >= this.endsAtMs || wasSetBack) {
      this.counted.clear();
      this.endsAtMs = nowMs + MINUTE_MS;
    }
    return this.counted;
  }

  refusal(detail: string): Refusal {
    return new Refusal('rate_limited', detail, { retryAt: new Date(this.endsAtMs).toISOString() });
  }
}
