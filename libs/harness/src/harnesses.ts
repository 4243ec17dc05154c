import { LIMITS, type ProfileReport } from '@leeway/protocol';
import { ClaudeHarness } from './claude/claude-harness.js';
import { CodexHarness } from './codex/codex-harness.js';
import type { Discovery, Harnesses, HarnessSetup } from './harness.js';

export function createHarnesses(setup: HarnessSetup): Harnesses {
  return { claude: new ClaudeHarness(setup), codex: new CodexHarness(setup) };
}

export async function discoverProfiles(harnesses: Harnesses): Promise<Discovery> {
  const found = await Promise.all(Object.values(harnesses).map((harness) => harness.discover()));
  return {
    profiles: found.flatMap(({ profiles }) => profiles).slice(0, LIMITS.profilesPerMachine),
    searched: found.flatMap(({ searched }) => searched).slice(0, LIMITS.foldersPerMachine),
  };
}

/** Every profile on this machine, read once. */
export async function readAllProfiles(
  harnesses: Harnesses,
): Promise<{ accounts: ProfileReport[]; searched: string[] }> {
  const { profiles, searched } = await discoverProfiles(harnesses);
  const accounts = await Promise.all(profiles.map((profile) => harnesses[profile.harness].read(profile)));
  return { accounts, searched };
}
