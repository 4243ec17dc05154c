import type { Concern } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { RankingService } from '../accounts/ranking.service.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { SettingsService } from '../settings/settings.service.js';
import { Risks } from '../wakes/risks.service.js';
import { WarningChecks } from '../wakes/warning-checks.js';
import { concernsIn } from './concerns.js';

@Injectable()
export class AttentionService {
  constructor(
    private readonly warnings: WarningChecks,
    private readonly risks: Risks,
    private readonly ranking: RankingService,
    private readonly ledger: AccountLedger,
    private readonly directory: MachineDirectory,
    private readonly settings: SettingsService,
  ) {}

  async concerns(): Promise<Concern[]> {
    await this.warnings.settle();
    const { accounts, recommendations } = await this.ranking.usage();
    return concernsIn({
      accounts,
      nameable: accounts.flatMap(({ id }) => this.ledger.get(id) ?? []),
      recommendations,
      risks: await this.risks.inFleet(),
      machines: this.directory.all(),
      settings: this.settings.current,
    });
  }
}
