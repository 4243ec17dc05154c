import { type RunOut, runOutToWarnOf, type Trends } from '@leeway/allocation';
import type { Account, UsageSettings } from '@leeway/protocol';
import type { StoredCycle } from '../history/cycle-row.js';

export type Named = Pick<Account, 'harness' | 'name' | 'label'>;

type RiskAccount = Named & Pick<Account, 'policy'>;

export type CycleRisk = { account: RiskAccount; cycle: StoredCycle } & (
  { kind: 'run-out'; runOut: RunOut } | { kind: 'ran-out' }
);

export function riskOf(
  account: RiskAccount & { trends: Trends },
  cycle: StoredCycle,
  settings: UsageSettings,
): CycleRisk | null {
  // A full window stops work whether or not a second reading has confirmed it.
  if ((cycle.doubted ?? cycle.latest).usedPercent >= 100) return { kind: 'ran-out', account, cycle };
  const runOut = runOutToWarnOf(cycle, cycle.windowMinutes, settings, account.trends[cycle.windowId]?.rhythm);
  return runOut && { kind: 'run-out', account, cycle, runOut };
}
