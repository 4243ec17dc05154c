import { learnRhythm, type Rhythm, trendOf, type Trends } from '@leeway/allocation';
import { Database } from '@leeway/database';
import { WEEK_MINUTES } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { AccountLedger } from '../accounts/account-ledger.js';
import { SettingsService } from '../settings/settings.service.js';
import { fromRow, type StoredCycle } from './cycle-row.js';

const windowKey = ({ accountId, windowId }: StoredCycle): string => `${accountId}:${windowId}`;

/** Stores what history says with each account, so that warnings, the ranking and spare work tell one story. */
@Injectable()
export class TrendUpdates {
  /** By window. A rhythm comes from finished cycles, so it holds until the next one begins. */
  private readonly rhythms = new Map<string, { forCycleAtMs: number; rhythm: Rhythm | null }>();

  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly settings: SettingsService,
  ) {}

  /** `cycles` are all the present ones of some accounts. */
  async follow(cycles: readonly StoredCycle[]): Promise<void> {
    const weeks = cycles.filter(({ windowMinutes }) => windowMinutes >= WEEK_MINUTES);
    const isFollowed = this.settings.current.forecast.rhythm;
    if (isFollowed) await this.learn(weeks);

    const trends = new Map<string, Trends>(cycles.map(({ accountId }) => [accountId, {}]));
    for (const cycle of weeks) {
      const rhythm = isFollowed ? (this.rhythms.get(windowKey(cycle))?.rhythm ?? null) : null;
      const trend = trendOf(cycle, cycle.windowMinutes, rhythm);
      if (trend) trends.set(cycle.accountId, { ...trends.get(cycle.accountId), [cycle.windowId]: trend });
    }
    const changed = [...trends].filter(([id, own]) => !isDeepStrictEqual(own, this.ledger.get(id)?.trends));
    if (changed.length === 0) return;
    await this.ledger.write((draft) => {
      for (const [id, own] of changed) draft.change(id, () => ({ trends: own }));
    });
  }

  private async learn(weeks: readonly StoredCycle[]): Promise<void> {
    const begun = weeks.filter((cycle) => this.rhythms.get(windowKey(cycle))?.forCycleAtMs !== cycle.firstSeenAtMs);
    if (begun.length === 0) return;
    const rows = await this.database.windowCycle.findMany({
      where: {
        OR: begun.map(({ accountId, windowId }) => ({ accountId, windowId })),
        replacedAt: { not: null },
        stray: false,
      },
    });
    const finished = rows.map(fromRow);
    for (const cycle of begun) {
      const own = finished.filter((each) => windowKey(each) === windowKey(cycle));
      const rhythm = learnRhythm(own, cycle.windowMinutes);
      this.rhythms.set(windowKey(cycle), { forCycleAtMs: cycle.firstSeenAtMs, rhythm });
    }
  }
}
