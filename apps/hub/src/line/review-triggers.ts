import { SECOND_MS } from '@leeway/protocol';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { ACCOUNTS_CHANGED } from '../accounts/account-signals.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { MACHINE_CHANGED, type MachinePart } from '../machines/machine-signals.js';
import { Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { SETTINGS_CHANGED } from '../settings/settings.service.js';
import { LineReview } from './line-review.js';
import { LINE_MAY_MOVE } from '../lifecycle/task-signals.js';

const SWEEP_MS = 5 * SECOND_MS;
const LEAST_REST_MS = 100;
/** However much changes, and however long the line, reviews take this share of the hub's time at most. */
const MOST_SHARE = 0.1;
/** Over this long, so that one slow review does not hold up the next. */
const AVERAGED_OVER_MS = 20 * SECOND_MS;

/** Reviews the tasks after anything that could change a placement. The sweep covers what time alone changes. */
@Injectable()
export class ReviewTriggers implements OnModuleDestroy {
  private readonly logger = new Logger('LineReview');
  private readonly sweep: NodeJS.Timeout;
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | null = null;
  private isWanted = false;
  private isStopping = false;
  private restUntilMs = -Infinity;

  constructor(
    private readonly review: LineReview,
    lifecycle: Lifecycle,
    signals: Signals,
  ) {
    const ask = (): void => this.ask();
    signals.on(LINE_MAY_MOVE, ask);
    signals.on(ACCOUNTS_CHANGED, ask);
    signals.on(SETTINGS_CHANGED, ask);
    signals.on(SIGNALS_MISSED, ask);
    signals.on(MACHINE_CHANGED, ({ parts }) => {
      // Capacity changes with every start and end, and only the line cannot wait for the sweep.
      const matters = (part: MachinePart): boolean =>
        part === 'capacity' ? lifecycle.hasLine : part !== 'load' && part !== 'info';
      if (parts.some(matters)) ask();
    });
    // Not a job: those are written to the database each time, and stop while Redis is away.
    this.sweep = setInterval(ask, SWEEP_MS).unref();
  }

  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    clearInterval(this.sweep);
    clearTimeout(this.timer);
    await this.running;
  }

  private ask(): void {
    this.isWanted = true;
    if (this.timer || this.isStopping) return;
    const restMs = Math.max(LEAST_REST_MS, this.restUntilMs - performance.now());
    this.timer = setTimeout(() => {
      this.running = this.run();
    }, restMs);
  }

  private async run(): Promise<void> {
    this.isWanted = false;
    const startedAtMs = performance.now();
    await this.review.run().catch((error: unknown) => this.logger.error(error));
    const tookMs = performance.now() - startedAtMs;
    this.restUntilMs = Math.max(this.restUntilMs, startedAtMs - AVERAGED_OVER_MS) + tookMs / MOST_SHARE;
    this.timer = undefined;
    if (this.isWanted as boolean) this.ask();
  }
}
