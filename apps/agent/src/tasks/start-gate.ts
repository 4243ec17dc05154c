import type { Orders } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { SleepDetector } from '../platform/sleep-detector.js';
import { Uplink } from '../uplink/uplink.js';

/** A laptop's network comes up some seconds after it wakes. */
const LONGEST_WAIT_FOR_NETWORK_MS = 20_000;

/**
 * Queued work may have been stopped while this agent was not running or was asleep, so none starts until the hub
 * has been asked. A hub that cannot be reached holds nothing up. One that has turned this machine away does.
 */
@Injectable()
export class StartGate {
  private state: 'asking' | 'open' | 'turned-away' = 'asking';
  private wakings = 0;
  private waitsUntilMs = 0;
  private readonly openings = new Listeners();
  readonly onOpen = this.openings.add;

  constructor(
    private readonly uplink: Uplink,
    private readonly sleep: SleepDetector,
    private readonly clock: Clock,
  ) {
    uplink.onOffline(() => this.unanswered());
    sleep.onWaking(({ sleptMs }) => {
      this.wakings += 1;
      this.waitsUntilMs = clock.now() + Math.min(sleptMs, LONGEST_WAIT_FOR_NETWORK_MS);
      if (this.state === 'open') this.state = 'asking';
    });
  }

  get isOpen(): boolean {
    this.sleep.look();
    return this.state === 'open';
  }

  /** Asks the hub, and obeys. Orders that were asked for before a sleep are too old to open it. */
  async openAfter(ask: () => Promise<Orders>, obey: (orders: Orders) => void): Promise<Orders> {
    const { wakings } = this;
    const orders = await ask().catch((error: unknown) => {
      this.unanswered();
      throw error;
    });
    obey(orders);
    if (wakings === this.wakings) this.open();
    return orders;
  }

  private unanswered(): void {
    const { state } = this.uplink.status;
    if (state === 'revoked' || state === 'copied') this.state = 'turned-away';
    else if (this.state === 'asking' && this.clock.now() >= this.waitsUntilMs) this.open();
  }

  private open(): void {
    if (this.state === 'open') return;
    this.state = 'open';
    this.openings.tell();
  }
}
