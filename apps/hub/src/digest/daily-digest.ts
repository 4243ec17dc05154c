import { Database } from '@leeway/database';
import { DAY_MS, type Digest, digestWords, MINUTE_MS, quotaWords, waitWords } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { SettingsService } from '../settings/settings.service.js';
import { Wakes } from '../wakes/wakes.service.js';
import { DigestService } from './digest.service.js';

const MOST_NAMED = 5;

/** Gives the webhooks that ask for it one digest a day. A hub that slept through the hour sends it on waking. */
@Injectable()
export class DailyDigest {
  constructor(
    private readonly database: Database,
    private readonly digests: DigestService,
    private readonly wakes: Wakes,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    jobs.every('daily-digest', MINUTE_MS, () => this.sendIfDue());
  }

  private async sendIfDue(): Promise<void> {
    const { at, timeZone } = this.settings.current.digest;
    const now = this.clock.now();
    // Swedish writes both as ISO 8601 does.
    const [day = '', time = ''] = now.toLocaleString('sv', { timeZone }).split(' ');
    if (time < at || !(await this.database.webhook.findFirst({ where: { kinds: { has: 'digest' } } }))) return;
    const key = `digest:${day}`;
    const last = await this.database.notice.findFirst({ where: { kind: 'digest' }, orderBy: { sequence: 'desc' } });
    if (last?.key === key) return;
    const since = new Date(Math.min(last?.createdAt.getTime() ?? now.getTime() - DAY_MS, now.getTime()));
    const text = messageOf(await this.digests.since(since.toISOString(), null));
    await this.wakes.send([{ key, kind: 'digest', leadId: null, text }]);
  }
}

function messageOf(digest: Digest): string {
  const { attention, undecided, totals, waits, quota, warnings } = digest;
  const unnamed = totals.undecided - MOST_NAMED;
  return [
    digestWords(digest),
    ...attention.slice(0, MOST_NAMED).map(({ subject, trouble }) => `${subject}: ${trouble}`),
    ...undecided.slice(0, MOST_NAMED).map(({ id, title, condition }) => `${condition.label}: ${title} (${id})`),
    ...(unnamed > 0 ? [`${unnamed} more need a decision.`] : []),
    ...[...waits.map(waitWords), ...quota.map(quotaWords), ...warnings.map(({ words }) => words)].map(
      (words) => `${words}.`,
    ),
  ].join('\n');
}
