import { Database, takeLock } from '@leeway/database';
import { type AccountHistory, DAY_MS, HOUR_MS } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { READING_ACCEPTED } from '../accounts/account-signals.js';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED, SettingsService } from '../settings/settings.service.js';
import { type AccountReading, advance } from './advance.js';
import { Batcher } from './batcher.js';
import { cycleId, fromRow, storeCycles, type StoredCycle } from './cycle-row.js';
import { presentHistory } from './history-view.js';
import { TrendUpdates } from './trend-updates.js';

/** A replaced cycle can carry on, if its reset was a stray reading, for this long. */
const RESUMABLE_MS = 6 * HOUR_MS;

/** Every window's readings, cycle by cycle. */
@Injectable()
export class History implements OnModuleDestroy {
  private readonly arrivals = new Batcher<AccountReading>((readings) => this.write(readings));

  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly trends: TrendUpdates,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    signals: Signals,
    jobs: Jobs,
  ) {
    signals.on(READING_ACCEPTED, ({ accountId, reading }) =>
      this.arrivals.soon([{ accountId, reading, spareUsed: ledger.get(accountId)?.cost.spareUsed }]),
    );
    signals.on(SETTINGS_CHANGED, ({ settings, before }) => {
      if (settings.forecast.rhythm !== before.forecast.rhythm) this.arrivals.soon(this.latestReadings());
    });
    jobs.every('forget-history', HOUR_MS, () => this.forgetOld());
  }

  onModuleDestroy(): Promise<void> {
    return this.arrivals.close();
  }

  /** Takes in each account's latest reading, in case a hub stopped between storing it and recording it here. */
  catchUp(): Promise<void> {
    return this.arrivals.now(this.latestReadings());
  }

  /** Readings are written in batches. Resolves once every one that this hub has accepted is stored. */
  flush(): Promise<void> {
    return this.arrivals.now();
  }

  /** The latest stored cycle of each of these accounts' windows. */
  async latestCycles(accountIds: readonly string[]): Promise<StoredCycle[]> {
    const rows = await this.database.windowCycle.findMany({
      where: { accountId: { in: [...accountIds] }, replacedAt: null },
    });
    return rows.map(fromRow);
  }

  async of(idOrLabel: string): Promise<AccountHistory> {
    await Promise.all([this.ledger.fresh(), this.flush()]);
    const account = this.ledger.find(idOrLabel);
    const rows = await this.database.windowCycle.findMany({
      where: { accountId: account.id, stray: false },
      orderBy: [{ firstSeenAt: 'asc' }, { windowMinutes: 'asc' }],
    });
    return presentHistory(account, rows.map(fromRow), this.keptSinceMs(), this.clock.nowMs());
  }

  private latestReadings(): AccountReading[] {
    return this.ledger
      .all()
      .flatMap(({ id, reading, cost: { spareUsed } }) => (reading ? { accountId: id, reading, spareUsed } : []));
  }

  private async write(readings: AccountReading[]): Promise<void> {
    const earliestMs = Math.min(...readings.map(({ reading }) => Date.parse(reading.observedAt)));
    const cycles = await this.database.$transaction(async (tx) => {
      // Two hubs must not each begin the same cycle, since a warning is once per cycle.
      await takeLock(tx, 'history');
      const found = await tx.windowCycle.findMany({
        where: {
          accountId: { in: readings.map(({ accountId }) => accountId) },
          OR: [{ replacedAt: null }, { replacedAt: { gt: new Date(earliestMs - RESUMABLE_MS) } }],
        },
        orderBy: { replacedAt: { sort: 'asc', nulls: 'last' } },
      });
      const stored = found.map(fromRow);
      const changed = advance(stored, readings, this.clock.nowMs());
      if (changed.length > 0) await storeCycles(tx, changed);
      return new Map([...stored, ...changed].map((cycle) => [cycleId(cycle), cycle]));
    });
    await this.trends.follow([...cycles.values()].filter(({ replacedAtMs }) => replacedAtMs === null));
  }

  private async forgetOld(): Promise<void> {
    const old = { lt: new Date(this.keptSinceMs()) };
    await this.database.windowCycle.deleteMany({ where: { OR: [{ replacedAt: old }, { resetsAt: old }] } });
  }

  private keptSinceMs(): number {
    return this.clock.nowMs() - this.settings.current.retention.historyDays * DAY_MS;
  }
}
