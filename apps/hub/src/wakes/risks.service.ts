import { isoTime } from '@leeway/allocation';
import { Database } from '@leeway/database';
import * as Api from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { RankingService } from '../accounts/ranking.service.js';
import type { StoredCycle } from '../history/cycle-row.js';
import { overAtMs } from '../history/history-view.js';
import { History } from '../history/history.service.js';
import { Clock } from '../platform/clock.js';
import { SettingsService } from '../settings/settings.service.js';
import { type Alternatives, candidatesIn } from './next-hires.js';
import { type CycleRisk, riskOf } from './risk.js';
import { riskWords } from './warning-words.js';

export const STANDING_RISK = { standsFor: { not: null }, kind: { in: ['run-out', 'ran-out'] } };

/** Which windows are running out now, and where work could go instead. */
@Injectable()
export class Risks {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly ranking: RankingService,
    private readonly history: History,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  among(cycles: readonly StoredCycle[]): CycleRisk[] {
    return cycles.flatMap((cycle) => {
      const account = this.ledger.get(cycle.accountId);
      if (!account?.profiles.length || overAtMs(cycle, this.clock.nowMs()) !== null) return [];
      const isStillReported = account.reading?.windows.some((window) => Api.windowKind(window) === cycle.windowId);
      return (isStillReported ? riskOf(account, cycle, this.settings.current.usage) : null) ?? [];
    });
  }

  async alternatives(): Promise<Alternatives> {
    const { accounts } = await this.ranking.usage();
    const candidates = candidatesIn(accounts);
    return {
      candidates,
      risks: this.among(await this.history.latestCycles(candidates.map(({ id }) => id))),
    };
  }

  /** Soonest first. Every risk has a standing warning, so only those accounts need be looked at. */
  async inFleet(): Promise<Api.Risk[]> {
    const warned = await this.database.notice.groupBy({ by: ['accountId'], where: STANDING_RISK });
    const risks = this.among(await this.history.latestCycles(warned.flatMap(({ accountId }) => accountId ?? [])));
    const emptyAtMs = (risk: CycleRisk): number | null => (risk.kind === 'run-out' ? risk.runOut.atMs : null);
    return risks
      .sort((one, other) => (emptyAtMs(one) ?? 0) - (emptyAtMs(other) ?? 0))
      .map((risk) => ({
        accountId: risk.cycle.accountId,
        account: risk.account.label,
        accountName: risk.account.name,
        harness: risk.account.harness,
        windowId: risk.cycle.windowId,
        kind: risk.kind,
        runsOutAt: isoTime(emptyAtMs(risk)),
        resetsAt: isoTime(risk.cycle.resetsAtMs),
        words: riskWords(risk, this.clock.nowMs()),
      }));
  }
}
