import { endingOf, isIdle, isoTime, percentWords, pointsOf, sum, windowName } from '@leeway/allocation';
import { Database } from '@leeway/database';
import { durationWords, type PastWarning, type QuotaReport, type QuotaUse, WEEK_MINUTES } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { Clock } from '../platform/clock.js';
import { cycleId, fromRow, type StoredCycle } from './cycle-row.js';
import { overAtMs } from './history-view.js';
import { History } from './history.service.js';

/** After its start and up to its end, so that periods which follow each other count nothing twice. */
interface Period {
  sinceMs: number;
  untilMs: number;
  nowMs: number;
}

const isWithin = ({ sinceMs, untilMs }: Period, atMs: number): boolean => atMs > sinceMs && atMs <= untilMs;

/** What became of the weekly quota, and of the warnings about it, for as long as history is kept. */
@Injectable()
export class QuotaReports {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly history: History,
    private readonly clock: Clock,
  ) {}

  async between(since: Date, until: Date): Promise<QuotaReport> {
    await Promise.all([this.ledger.fresh(), this.history.flush()]);
    const period = { sinceMs: since.getTime(), untilMs: until.getTime(), nowMs: this.clock.nowMs() };
    const rows = await this.database.windowCycle.findMany({
      where: {
        stray: false,
        windowMinutes: { gte: WEEK_MINUTES },
        firstSeenAt: { lte: until },
        OR: [{ replacedAt: null }, { replacedAt: { gt: since } }],
      },
    });
    const cycles = rows.map(fromRow);
    return { accounts: this.uses(cycles, period), warnings: await this.warnings(cycles, period) };
  }

  private uses(cycles: StoredCycle[], period: Period): QuotaUse[] {
    const weeks = cycles.filter(({ model, windowMinutes }) => model === null && windowMinutes === WEEK_MINUTES);
    return this.ledger
      .all()
      .map(({ id, name }) => {
        const own = weeks.filter(({ accountId }) => accountId === id);
        const total = (part: (cycle: StoredCycle) => number): number => Number(sum(own.map(part)).toFixed(1));
        return {
          accountId: id,
          name,
          expiredPercent: total((cycle) => unusedPercent(cycle, 'expired', period)),
          resetEarlyPercent: total((cycle) => unusedPercent(cycle, 'reset-early', period)),
          sparePercent: total((cycle) => Math.max(0, spareBy(cycle, period.untilMs) - spareBy(cycle, period.sinceMs))),
        };
      })
      .filter((use) => use.expiredPercent + use.resetEarlyPercent + use.sparePercent > 0)
      .sort((one, other) => one.name.localeCompare(other.name));
  }

  private async warnings(cycles: StoredCycle[], period: Period): Promise<PastWarning[]> {
    const byKey = new Map(cycles.map((cycle) => [`run-out:${cycleId(cycle)}`, cycle]));
    const notices = await this.database.notice.findMany({
      where: { kind: 'run-out', createdAt: { lte: new Date(period.untilMs) } },
      select: { key: true, createdAt: true },
      orderBy: { sequence: 'asc' },
    });
    return notices.flatMap(({ key, createdAt }) => {
      const cycle = byKey.get(key);
      const account = cycle && this.ledger.get(cycle.accountId);
      if (!account) return [];
      const { outcome, atMs, usedPercent, words } = outcomeOf(cycle, createdAt.getTime(), period.nowMs);
      if (!isWithin(period, createdAt.getTime()) && !(atMs !== null && isWithin(period, atMs))) return [];
      return {
        accountId: account.id,
        name: account.name,
        windowId: cycle.windowId,
        warnedAt: createdAt.toISOString(),
        outcome,
        settledAt: isoTime(atMs),
        usedPercent,
        words: `${account.name}'s ${windowName(cycle)} ${words}`,
      };
    });
  }
}

function unusedPercent(cycle: StoredCycle, how: 'expired' | 'reset-early', period: Period): number {
  const overAt = overAtMs(cycle, period.nowMs);
  // An idle window whose reset slid was replaced by nothing, and lost nothing that can be counted.
  if (overAt === null || (isIdle(cycle) && cycle.earlier.length === 0)) return 0;
  const { ending, endedAtMs, usedPercent } = endingOf(cycle, overAt);
  return ending === how && isWithin(period, endedAtMs) ? 100 - usedPercent : 0;
}

function spareBy(cycle: StoredCycle, atMs: number): number {
  return pointsOf(cycle).findLast((point) => point.atMs <= atMs)?.sparePercent ?? 0;
}

function outcomeOf(
  cycle: StoredCycle,
  warnedAtMs: number,
  nowMs: number,
): Pick<PastWarning, 'outcome' | 'usedPercent' | 'words'> & { atMs: number | null } {
  const full = [...pointsOf(cycle), cycle.doubted].find((point) => point && point.usedPercent >= 100);
  if (full) {
    const words = `ran out ${durationWords(full.atMs - warnedAtMs)} after the warning`;
    return { outcome: 'ran-out', atMs: full.atMs, usedPercent: full.usedPercent, words };
  }
  const overAt = overAtMs(cycle, nowMs);
  const { ending, endedAtMs: atMs, usedPercent } = endingOf(cycle, overAt ?? nowMs);
  const used = `${percentWords(usedPercent)} used`;
  if (overAt === null) return { outcome: 'open', atMs: null, usedPercent, words: `is still running, ${used}` };
  return ending === 'reset-early'
    ? { outcome: 'reset-early', atMs, usedPercent, words: `was reset early, ${used}` }
    : { outcome: 'lasted', atMs, usedPercent, words: `lasted to its reset, ${used}` };
}
