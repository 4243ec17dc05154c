import { isWeekly } from '@leeway/allocation';
import { Database, type Transaction } from '@leeway/database';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { cycleId, type StoredCycle } from '../history/cycle-row.js';
import { overAtMs } from '../history/history-view.js';
import { History } from '../history/history.service.js';
import { LeadsService } from '../leads/leads.service.js';
import { Clock } from '../platform/clock.js';
import { nextHiresWords } from './next-hires.js';
import type { CycleRisk } from './risk.js';
import { Risks, STANDING_RISK } from './risks.service.js';
import { type StandingWarning, standingWhere, yetToHear } from './standing-warning.js';
import { type WakeDraft, Wakes } from './wakes.service.js';
import { recoveredWords, riskWords } from './warning-words.js';

const keyOf = ({ kind, cycle }: CycleRisk): string => `${kind}:${cycleId(cycle)}`;

/** Gives `run-out`, `ran-out` and `recovered`, by comparing what is so with what each lead has been told. */
@Injectable()
export class RunOutWarnings {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly history: History,
    private readonly risks: Risks,
    private readonly leads: LeadsService,
    private readonly wakes: Wakes,
    private readonly clock: Clock,
  ) {}

  async check(accountIds: string[]): Promise<void> {
    // Warnings are read before cycles: one from another hub must never be newer than the cycles it is judged by.
    const standing = await standingWhere(this.database, { ...STANDING_RISK, accountId: { in: accountIds } });
    const cycles = await this.history.latestCycles(accountIds);
    const risks = this.risks.among(cycles);
    await this.lift(standing, cycles, risks);
    await this.warn(standing, risks);
  }

  private async warn(standing: StandingWarning[], risks: CycleRisk[]): Promise<void> {
    if (risks.length === 0) return;
    const everyLead = this.leads.seatedIds();
    const due = risks
      .map((risk) => {
        // A full session is everyday news, and only for those who work on that account.
        const audience = isWeekly(risk.cycle) ? everyLead : this.leads.seatedIds(risk.cycle.accountId);
        const told = standing.find(({ key }) => key === keyOf(risk));
        return { risk, isNew: !told, leadIds: yetToHear(told, audience) };
      })
      .filter(({ leadIds }) => leadIds.length > 0);
    if (due.length === 0) return;

    const alternatives = await this.risks.alternatives();
    const drafts = due.flatMap(({ risk, leadIds }) => {
      const { accountId, windowId } = risk.cycle;
      const text = `${riskWords(risk, this.clock.nowMs())} ${nextHiresWords(risk, alternatives)}`;
      const notice = { key: keyOf(risk), kind: risk.kind, standsFor: cycleId(risk.cycle), accountId, windowId, text };
      return leadIds.map((leadId) => ({ ...notice, leadId }));
    });
    await this.wakes.send(drafts, async (tx) => {
      for (const { risk, isNew } of due) if (isNew) await standAgain(tx, risk);
    });
  }

  private async lift(standing: StandingWarning[], cycles: StoredCycle[], risks: CycleRisk[]): Promise<void> {
    const running = new Set<string | null>(
      cycles.filter((cycle) => overAtMs(cycle, this.clock.nowMs()) === null).map(cycleId),
    );
    const lifted = standing.filter(({ standsFor }) => !running.has(standsFor));
    if (lifted.length === 0) return;
    await this.wakes.send(
      lifted.flatMap((warning) => this.recovery(warning, cycles, risks)),
      (tx) => tx.notice.updateMany({ where: { id: { in: lifted.map(({ id }) => id) } }, data: { standsFor: null } }),
    );
  }

  /** For those who were warned, seated or not: a lead may have given up its seats to wait for this. */
  private recovery(warning: StandingWarning, cycles: StoredCycle[], risks: CycleRisk[]): WakeDraft[] {
    const cycle = cycles.find(
      ({ accountId, windowId }) => accountId === warning.accountId && windowId === warning.windowId,
    );
    const account = cycle && this.ledger.get(cycle.accountId);
    if (!cycle || !account || risks.some((risk) => risk.cycle === cycle)) return [];

    const nowMs = this.clock.nowMs();
    const remaining = risks
      .filter((risk) => risk.cycle.accountId === account.id)
      .map((risk) => `But ${riskWords(risk, nowMs)}`);
    const text = [recoveredWords(account, cycle, overAtMs(cycle, nowMs) === null), ...remaining].join(' ');
    const notice = { key: `recovered:${warning.standsFor}`, kind: 'recovered', accountId: account.id, text } as const;
    return [null, ...warning.leadIds].map((leadId) => ({ ...notice, leadId }));
  }
}

/** A warning lifted by a false reset stands again when its cycle carries on. */
async function standAgain(tx: Transaction, risk: CycleRisk): Promise<void> {
  await tx.notice.updateMany({
    where: { key: keyOf(risk), standsFor: null },
    data: { standsFor: cycleId(risk.cycle) },
  });
}
