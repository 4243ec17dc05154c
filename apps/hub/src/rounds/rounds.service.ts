import { Database } from '@leeway/database';
import { MINUTE_MS, type Round } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { RankingService } from '../accounts/ranking.service.js';
import { AttentionService } from '../attention/attention.service.js';
import { WeekAheadService } from '../history/week-ahead.service.js';
import { LeadsService } from '../leads/leads.service.js';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { Jobs } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { SETTINGS_CHANGED, SettingsService } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { Risks } from '../wakes/risks.service.js';
import { WarningChecks } from '../wakes/warning-checks.js';
import { RoundTasks, type Span } from './round-tasks.js';

/** The id of a preview, which is not kept. */
const PREVIEW_ID = 'now';
const ONLY_ROW = { id: 1 };

/** `leadId` is the lead that asks, if one does: it is shown the whole fleet, but only its own tasks. */
@Injectable()
export class RoundsService {
  constructor(
    private readonly database: Database,
    private readonly warnings: WarningChecks,
    private readonly risks: Risks,
    private readonly attention: AttentionService,
    private readonly leads: LeadsService,
    private readonly tasks: RoundTasks,
    private readonly ranking: RankingService,
    private readonly weekAhead: WeekAheadService,
    private readonly subscribers: Subscribers,
    private readonly clock: Clock,
    settings: SettingsService,
    signals: Signals,
    jobs: Jobs,
  ) {
    jobs.every(
      'round',
      () => settings.current.rounds.everyMinutes * MINUTE_MS,
      () => this.run(null),
    );
    signals.on(SETTINGS_CHANGED, () => jobs.reschedule());
  }

  async run(leadId: string | null): Promise<Round> {
    await this.warnings.checkFleet();
    const round = { ...(await this.preview(undefined, null)), id: newId('round') };
    const kept = { ranAt: new Date(round.ranAt), report: round };
    await this.database.round.createMany({ data: { ...ONLY_ROW, ...kept }, skipDuplicates: true });
    await this.database.round.updateMany({ where: { ranAt: { lte: kept.ranAt } }, data: kept });
    this.subscribers.tellAll('round.finished', { id: round.id });
    return this.shownTo(leadId, round);
  }

  async latest(leadId: string | null): Promise<Round> {
    const row = await this.database.round.findUnique({ where: ONLY_ROW });
    if (!row) return this.preview(undefined, leadId);
    const round = row.report as Round;
    if ('stopped' in (row.report as object)) return this.shownTo(leadId, round);
    // Version 0.1 stored less, and counted skipped tasks as failed.
    const [attention, harnesses] = [await this.attention.concerns(), await this.weekAhead.harnesses()];
    return { ...round, attention, harnesses, ...(await this.tasks.in(spanOf(round), leadId)) };
  }

  /** The fleet now, with what has ended since a time, or else since the latest round. */
  async preview(sinceIso: string | undefined, leadId: string | null): Promise<Round> {
    await this.warnings.settle();
    const since = sinceIso === undefined ? await this.latestRanAt() : new Date(sinceIso);
    const until = this.clock.now();
    const { recommendations } = await this.ranking.usage();
    return {
      id: PREVIEW_ID,
      ranAt: until.toISOString(),
      since: since?.toISOString() ?? null,
      leads: await this.leads.active(),
      attention: await this.attention.concerns(),
      atRisk: await this.risks.inFleet(),
      harnesses: await this.weekAhead.harnesses(),
      recommendations,
      ...(await this.tasks.in({ since, until }, leadId)),
    };
  }

  private async latestRanAt(): Promise<Date | null> {
    return (await this.database.round.findUnique({ where: ONLY_ROW, select: { ranAt: true } }))?.ranAt ?? null;
  }

  private async shownTo(leadId: string | null, round: Round): Promise<Round> {
    if (leadId === null) return round;
    return { ...round, ...(await this.tasks.in(spanOf(round), leadId)) };
  }
}

function spanOf({ since, ranAt }: Round): Span {
  return { since: since === null ? null : new Date(since), until: new Date(ranAt) };
}
