import { Database } from '@leeway/database';
import { type PacedAccount, taskStatusSchema, waitingReasonSchema } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { RankingService } from '../accounts/ranking.service.js';
import { MachineDirectory } from '../machines/machine-directory.js';

export const METRICS_CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** A null value is left out: unknown is never zero. */
type Sample = [labels: Record<string, string>, value: number | null];

interface Metric {
  name: string;
  help: string;
  samples: Sample[];
}

/** The fleet as Prometheus reads it. Each scrape starts afresh, so an account that is gone leaves no series. */
@Injectable()
export class Metrics {
  constructor(
    private readonly ranking: RankingService,
    private readonly machines: MachineDirectory,
    private readonly database: Database,
  ) {}

  async scrape(): Promise<string> {
    const { accounts } = await this.ranking.usage();
    const registry = new Registry();
    for (const { name, help, samples } of [
      ...accountMetrics(accounts),
      ...(await this.taskMetrics()),
      ...this.hubMetrics(),
    ]) {
      const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0]?.[0] ?? {}), registers: [registry] });
      // A gauge without labels starts at zero, which here would be a made-up figure.
      gauge.remove({});
      for (const [labels, value] of samples) if (value !== null) gauge.set(labels, value);
    }
    return registry.metrics();
  }

  private async taskMetrics(): Promise<Metric[]> {
    const groups = await this.database.$queryRaw<{ status: string; reason: string | null; count: number }[]>`
      SELECT status, waiting->>'reason' AS reason, count(*)::int AS count FROM public."Task" GROUP BY 1, 2`;
    const countOf = (key: 'status' | 'reason', value: string): number =>
      groups.reduce((sum, group) => (group[key] === value ? sum + group.count : sum), 0);
    return [
      {
        name: 'leeway_tasks',
        help: 'Tasks that the hub keeps, by status.',
        samples: taskStatusSchema.options.map((status) => [{ status }, countOf('status', status)]),
      },
      {
        name: 'leeway_tasks_waiting',
        help: 'Waiting tasks, by reason.',
        samples: waitingReasonSchema.options.map((reason) => [{ reason }, countOf('reason', reason)]),
      },
    ];
  }

  private hubMetrics(): Metric[] {
    const machines = this.machines.all();
    return [
      {
        name: 'leeway_machines',
        help: 'Linked machines, by status.',
        samples: ['online', 'unheard'].map((status) => [
          { status },
          machines.filter((each) => each.status === status).length,
        ]),
      },
      { name: 'process_resident_memory_bytes', help: "This hub's memory.", samples: [[{}, process.memoryUsage.rss()]] },
    ];
  }
}

function accountMetrics(accounts: PacedAccount[]): Metric[] {
  const labelsOf = ({ id, harness, label }: PacedAccount): Sample[0] => ({ id, harness, account: label });
  const each = (valueOf: (account: PacedAccount) => number | null): Sample[] =>
    accounts.map((account) => [labelsOf(account), valueOf(account)]);
  return [
    {
      name: 'leeway_account_spare_per_day',
      help: 'Spare capacity a day. Below zero, the account is on pace to run out.',
      samples: each(({ sparePerDay }) => sparePerDay),
    },
    {
      name: 'leeway_account_used_ratio',
      help: 'The used share of each window.',
      samples: accounts.flatMap((account) =>
        (account.usage?.windows ?? []).map(({ id, usedPercent }): Sample => [
          { ...labelsOf(account), window: id },
          usedPercent === null ? null : usedPercent / 100,
        ]),
      ),
    },
    {
      name: 'leeway_account_reading_age_seconds',
      help: 'How long ago the vendor measured the account.',
      samples: each(({ usage }) => usage?.ageSeconds ?? null),
    },
    {
      name: 'leeway_account_eligible',
      help: '1 if a hire could take the account.',
      samples: each(({ eligible }) => Number(eligible)),
    },
    { name: 'leeway_account_seats', help: 'Live seats on the account.', samples: each(({ seats }) => seats) },
  ];
}
