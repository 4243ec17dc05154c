import { isoTime } from '@leeway/allocation';
import { MINUTE_MS, type ProfileReport, type Report, type ReportReceipt } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { type Arrival, MachineReports } from '../machines/machine-reports.js';
import { MACHINE_REMOVED } from '../machines/machine-signals.js';
import { Jobs } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { SettingsService } from '../settings/settings.service.js';
import { applyProfiles, compareProfiles } from './profile-intake.js';
import { offerReading } from './reading-intake.js';

const readingKey = ({ harness, label, identity, usage }: ProfileReport): string =>
  JSON.stringify([harness, label, identity, usage]);

/** Takes in reports. One that says nothing new writes nothing, and the rest are answered once they are stored. */
@Injectable()
export class ReportsService {
  /** The readings in each machine's last stored report. Null while one of its reports is being stored. */
  private readonly offered = new Map<string, { readings: ReadonlySet<string> | null }>();

  constructor(
    private readonly machineReports: MachineReports,
    private readonly directory: MachineDirectory,
    private readonly ledger: AccountLedger,
    private readonly settings: SettingsService,
    signals: Signals,
    jobs: Jobs,
  ) {
    signals.on(MACHINE_REMOVED, () => this.forgetRemovedMachines());
    jobs.every('forget-removed-profiles', 10 * MINUTE_MS, () => this.forgetRemovedMachines());
  }

  async take(machineId: string, report: Report, by: 'socket' | 'post'): Promise<ReportReceipt> {
    const arrival = await this.machineReports.hear(machineId, report, by);
    if (report.accounts) await this.takeProfiles(machineId, report.accounts, arrival);
    return { receivedAt: isoTime(arrival.receivedAtMs) };
  }

  private async takeProfiles(machineId: string, reports: ProfileReport[], arrival: Arrival): Promise<void> {
    await this.ledger.fresh();
    const known = this.offered.get(machineId)?.readings;
    const isOffered = (report: ProfileReport): boolean => known?.has(readingKey(report)) ?? false;
    const { reported, gone } = compareProfiles(this.ledger, machineId, reports);
    const isUnchanged = reported.every(({ report, profile, before }) => profile === before && isOffered(report));
    if (known && isUnchanged && gone.length === 0) return;

    const latest: { readings: ReadonlySet<string> | null } = { readings: null };
    this.offered.set(machineId, latest);
    await this.ledger.writeInGroup((draft) => {
      if (this.isRemoved(machineId)) return;
      const changes = compareProfiles(draft, machineId, reports);
      applyProfiles(draft, changes);
      for (const { report, profile } of changes.reported) {
        if (!report.usage || isOffered(report)) continue;
        offerReading(draft, profile.accountId, { usage: report.usage, arrival, settings: this.settings.current });
      }
    });
    latest.readings = new Set(reports.map(readingKey));
  }

  private async forgetRemovedMachines(): Promise<void> {
    const removed = this.directory.all().filter(({ id }) => this.isRemoved(id));
    for (const { id } of removed) this.offered.delete(id);
    if (removed.every(({ id }) => this.ledger.profilesOn(id).length === 0)) return;
    await this.ledger.write((draft) => {
      for (const { id } of removed) applyProfiles(draft, compareProfiles(draft, id, []));
    });
  }

  private isRemoved(machineId: string): boolean {
    return this.directory.get(machineId)?.status === 'revoked';
  }
}
