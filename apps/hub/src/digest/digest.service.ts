import { Database } from '@leeway/database';
import { DAY_MS, type Digest, HOUR_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AttentionService } from '../attention/attention.service.js';
import { QuotaReports } from '../history/quota-reports.js';
import { Clock } from '../platform/clock.js';
import { invalidField } from '../platform/refusal.js';
import { SettingsService } from '../settings/settings.service.js';
import { handedOnIn } from '../tasks/hand-ons.js';
import { changedIn } from './changed.js';
import { countTasks, latestEnded } from './ended-tasks.js';
import { movesIn } from './moves.js';
import type { Period } from './period.js';
import { waitsIn } from './waits.js';
import { workBy } from './work-shares.js';

const USUAL_PERIOD_MS = 12 * HOUR_MS;

@Injectable()
export class DigestService {
  constructor(
    private readonly database: Database,
    private readonly attention: AttentionService,
    private readonly quotaReports: QuotaReports,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  /** With a `leadId`, of that lead's tasks alone. */
  async since(sinceIso: string | undefined, leadId: string | null): Promise<Digest> {
    const { database } = this;
    const until = this.clock.now();
    const since = new Date(sinceIso ?? until.getTime() - USUAL_PERIOD_MS);
    if (since > until) throw invalidField('since', `must not be later than the hub's time, ${until.toISOString()}`);
    const period: Period = { since, until, leadId };
    const keptSince = new Date(until.getTime() - this.settings.current.retention.taskDays * DAY_MS);

    const { queued, ...counts } = await countTasks(database, period);
    const { moves, moveCount } = await movesIn(database, period);
    const handedOn = await database.task.count({
      where: { ...(await handedOnIn(database, period)), leadId: leadId ?? undefined },
    });
    const { accounts: quota, warnings } = await this.quotaReports.between(since, until);
    return {
      since: since.toISOString(),
      until: until.toISOString(),
      keptSince: since < keptSince ? keptSince.toISOString() : null,
      totals: { ...counts, waiting: queued, handedOn, moves: moveCount },
      attention: await this.attention.concerns(),
      undecided: await latestEnded(database, period, true),
      ended: await latestEnded(database, period, false),
      changed: await changedIn(database, period),
      moves,
      waits: await waitsIn(database, period),
      byLead: await workBy(database, 'lead', period),
      byProject: await workBy(database, 'project', period),
      byAccount: await workBy(database, 'account', period),
      quota,
      warnings,
    };
  }
}
