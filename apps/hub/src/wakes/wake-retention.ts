import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS, LIMITS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { SettingsService } from '../settings/settings.service.js';

/** The rows of a warning that still stands are what keep it from being given again. */
const LIFTED = { standsFor: null };

@Injectable()
export class WakeRetention {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    jobs.every('forget-wakes', HOUR_MS, () => this.forgetOld());
  }

  private async forgetOld(): Promise<void> {
    const old = { lt: new Date(this.clock.nowMs() - this.settings.current.retention.historyDays * DAY_MS) };
    await this.database.wake.deleteMany({ where: { readAt: old, notice: LIFTED } });
    await this.trimUnread();
    await this.database.notice.deleteMany({ where: { ...LIFTED, createdAt: old, wakes: { none: {} } } });
  }

  /** Only a lead that never reads comes this far. */
  private async trimUnread(): Promise<void> {
    const counts = await this.database.wake.groupBy({ by: ['leadId'], where: { readAt: null }, _count: true });
    for (const { leadId } of counts.filter(({ _count }) => _count > LIMITS.unreadWakesPerLead)) {
      const where = { leadId, readAt: null };
      const newestToGo = await this.database.wake.findFirst({
        where,
        orderBy: { sequence: 'desc' },
        skip: LIMITS.unreadWakesPerLead,
      });
      if (newestToGo)
        await this.database.wake.deleteMany({
          where: { ...where, notice: LIFTED, sequence: { lte: newestToGo.sequence } },
        });
    }
  }
}
