import { localUsage } from '@leeway/allocation';
import { readAllProfiles } from '@leeway/harness';
import { localHarnesses } from './local-harnesses.js';
import { machineName } from './machine-name.js';
import { showRanking } from './ranking.js';
import type { JsonOption } from './terminal/output.js';
import { withProgress } from './terminal/progress.js';

export async function showLocalRanking(options: JsonOption & { model?: string }): Promise<void> {
  const { accounts, searched } = await withProgress("Reading this machine's accounts", () =>
    readAllProfiles(localHarnesses()),
  );
  const machine = machineName();
  const usage = localUsage(accounts, { machine, model: options.model, nowMs: Date.now() });
  await showRanking(usage, () => Promise.resolve([{ machine, folders: searched }]), options);
}
