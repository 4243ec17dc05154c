import { accountAhead, harnessesAhead, isoTime, rankAccounts, type Standing } from '@leeway/allocation';
import { Database } from '@leeway/database';
import type { HarnessAhead, WeekAhead } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { type ProfileOnMachine, placesOf, stateOf, tasksAtOnce } from '../accounts/account-states.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { SettingsService } from '../settings/settings.service.js';
import { History } from './history.service.js';

@Injectable()
export class WeekAheadService {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly history: History,
    private readonly directory: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  async whole(): Promise<WeekAhead> {
    const { standings, nowMs } = await this.ranked();
    return {
      observedAt: isoTime(nowMs),
      accounts: standings.map((each) => accountAhead(each, tasksAtOnce(this.placesOf(each.account.id)), nowMs)),
      harnesses: harnessesAhead(standings, nowMs),
      spareWaiting: await this.database.task.count({ where: { status: 'queued', priority: 'spare' } }),
    };
  }

  async harnesses(): Promise<HarnessAhead[]> {
    const { standings, nowMs } = await this.ranked();
    return harnessesAhead(standings, nowMs);
  }

  private async ranked(): Promise<{ standings: Standing[]; nowMs: number }> {
    await Promise.all([this.ledger.fresh(), this.history.flush()]);
    const nowMs = this.clock.nowMs();
    const states = this.ledger.all().flatMap((account) => {
      const places = this.placesOf(account.id);
      return places.length === 0 ? [] : stateOf(account, places, nowMs);
    });
    return { standings: rankAccounts(states, this.settings.current, nowMs), nowMs };
  }

  private placesOf(accountId: string): ProfileOnMachine[] {
    return placesOf(this.ledger.get(accountId)?.profiles ?? [], this.directory);
  }
}
