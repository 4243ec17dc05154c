import { fencesOf } from '@leeway/allocation';
import { Database } from '@leeway/database';
import { type MachineView, type SessionLimit, sessionLimitSchema, type WorkUnderWay } from '@leeway/protocol';
import { MessageBody } from '@nestjs/websockets';
import { AccountLedger } from '../accounts/account-ledger.js';
import { RankingService } from '../accounts/ranking.service.js';
import { profileKey } from '../accounts/records.js';
import { BookingTransactions } from '../hires/booking-transactions.js';
import { UNFINISHED } from '../lifecycle/task-row.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { SettingsService } from '../settings/settings.service.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';

/** Serves the sessions that people hold in a machine's terminals. */
@AgentGateway()
export class MachineViewGateway {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly ranking: RankingService,
    private readonly transactions: BookingTransactions,
    private readonly directory: MachineDirectory,
    private readonly settings: SettingsService,
  ) {}

  @AgentRequest('machine.view')
  async view(@MachineId() machineId: string): Promise<MachineView> {
    const { accounts } = await this.ranking.usage(this.directory.named(machineId).name);
    const profiles = this.ledger.profilesOn(machineId);
    const { usage, planWeights, fleet, roles } = this.settings.current;
    return {
      accounts: accounts.map((account) => ({
        ...account,
        profileLabels: profiles.flatMap(({ accountId, label }) => (accountId === account.id ? label : [])),
      })),
      fences: fencesOf(this.ledger.all()),
      settings: { usage, planWeights, fleet, roles },
      tasks: await this.tasksUnderWay(machineId),
    };
  }

  /** A limit may fill no window that a reading shows, so the account is benched as it is for a task. */
  @AgentRequest('session.limit')
  bench(
    @MachineId() machineId: string,
    @MessageBody({ schema: sessionLimitSchema }) { limit, isDefaultModel, ...named }: SessionLimit,
  ): Promise<void> {
    return this.transactions.run((bookings, draft) => {
      const profile = draft.profilesOn(machineId).find((each) => profileKey(each) === profileKey(named));
      if (profile) bookings.bench(profile.accountId, limit, isDefaultModel);
    });
  }

  private async tasksUnderWay(machineId: string): Promise<MachineView['tasks']> {
    const groups = await this.database.task.groupBy({
      by: ['leadId', 'status'],
      where: UNFINISHED,
      _count: true,
    });
    const totalOf = (some: typeof groups): WorkUnderWay => {
      const count = (wanted: string): number =>
        some.reduce((sum, { status, _count }) => sum + (status === wanted ? _count : 0), 0);
      return { running: count('running'), waiting: count('queued') };
    };
    const ids = groups.flatMap(({ leadId }) => leadId ?? []);
    const leads = ids.length > 0 ? await this.database.lead.findMany({ where: { machineId, id: { in: ids } } }) : [];
    const bySession = leads.map(
      ({ id, sessionId }) => [sessionId ?? id, totalOf(groups.filter(({ leadId }) => leadId === id))] as const,
    );
    return { inFleet: totalOf(groups), bySession: Object.fromEntries(bySession) };
  }
}
