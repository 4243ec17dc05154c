import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import type { TokenUse } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import { AgentOptions } from '../platform/agent-options.js';
import { Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { StateFile } from '../platform/state-file.js';

const TOKENS_PER_PRICE = 1_000_000;

const storedSchema = z.object({ version: z.literal(1), month: z.string(), spent: z.record(z.string(), z.number()) });
type Stored = z.infer<typeof storedSchema>;

/** What each paid endpoint has cost this calendar month (UTC), by the prices in the config. */
@Injectable()
export class EndpointSpending implements OnModuleDestroy {
  private readonly file: StateFile<Stored>;
  private stored: Stored | undefined;

  constructor(
    options: AgentOptions,
    log: Log,
    private readonly config: MachineConfig,
    private readonly clock: Clock,
  ) {
    this.file = new StateFile(join(homePaths(options.env).agentFolder, 'spending.json'), storedSchema, log);
    this.stored = this.file.read();
  }

  record(endpoint: string, { input, cachedInput, output }: TokenUse): void {
    const prices = this.config.current.endpoints[endpoint]?.prices;
    if (!prices) return;
    const price = ((input + cachedInput) * prices.input + output * prices.output) / TOKENS_PER_PRICE;
    const { month, spent } = this.thisMonth();
    this.stored = { version: 1, month, spent: { ...spent, [endpoint]: (spent[endpoint] ?? 0) + price } };
    this.file.write(this.stored);
  }

  isOverBudget(endpoint: string): boolean {
    const budget = this.config.current.endpoints[endpoint]?.monthlyBudget ?? Infinity;
    return (this.thisMonth().spent[endpoint] ?? 0) >= budget;
  }

  onModuleDestroy(): Promise<void> {
    return this.file.written();
  }

  private thisMonth(): Pick<Stored, 'month' | 'spent'> {
    const month = new Date(this.clock.wallMs()).toISOString().slice(0, 'YYYY-MM'.length);
    return this.stored?.month === month ? this.stored : { month, spent: {} };
  }
}
