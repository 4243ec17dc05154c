import { homePaths } from '@leeway/home/paths';
import { shellLine } from '@leeway/home/shell-line';
import type { HarnessName } from '@leeway/protocol';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { identityOf, type SimulatedAccount } from './account.js';
import { writeJson } from './json-files.js';
import type { Vendor } from './vendor.js';

/** Where each CLI keeps its login. A simulated one holds only the account's name. */
export const LOGIN_FILES: Record<HarnessName, string> = { claude: '.credentials.json', codex: 'auth.json' };

export interface SimulatedLogin {
  simulatedAccount: string | null;
}

export function claudeIdentity(
  account: SimulatedAccount,
): Record<'accountUuid' | 'organizationUuid' | 'emailAddress', string> {
  const { group, user, email } = identityOf(account);
  return { accountUuid: user, organizationUuid: group, emailAddress: email };
}

/** What the machine's agent reads in place of the real processors and memory. */
export interface SimulatedSample {
  processors: number;
  load: number;
  memoryMiB: number;
  availableMiB: number;
  stallPercent: number;
}

const ROOMY: SimulatedSample = { processors: 8, load: 0.1, memoryMiB: 16_384, availableMiB: 12_288, stallPercent: 0 };

/** A home folder whose `claude` and `codex` programs are the simulator. */
export class SimulatedMachine {
  /** The whole environment of a process on this machine. */
  readonly env: Record<string, string>;
  private readonly sampleFile: string;

  constructor(
    readonly folder: string,
    private readonly vendor: Vendor,
    simulatorFile: string,
  ) {
    const bin = join(folder, 'bin');
    mkdirSync(bin, { recursive: true });
    for (const harness of Object.keys(LOGIN_FILES)) {
      const command = shellLine([process.execPath, simulatorFile, vendor.folder, harness]);
      writeFileSync(join(bin, harness), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    }
    this.env = { HOME: folder, PATH: [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(':') };
    this.sampleFile = join(folder, 'sample.json');
    this.setSample({});
  }

  /** Replaces the machine's config. */
  configure(config: object): void {
    writeJson(homePaths(this.env).config, { sampleFile: this.sampleFile, ...config });
  }

  setSample(sample: Partial<SimulatedSample>): void {
    writeJson(this.sampleFile, { ...ROOMY, ...sample });
  }

  /** The label `default` makes the harness's default profile. Returns the profile's folder. */
  signIn(accountName: string, label = accountName): string {
    const account = this.vendor.account(accountName);
    const profile = this.profileFolder(account.harness, label);
    if (account.harness === 'claude') {
      const state = { hasCompletedOnboarding: true, oauthAccount: claudeIdentity(account) };
      writeJson(join(label === 'default' ? this.folder : profile, '.claude.json'), state);
    }
    writeJson(join(profile, LOGIN_FILES[account.harness]), { simulatedAccount: accountName } satisfies SimulatedLogin);
    return profile;
  }

  signOut(harness: HarnessName, label: string): void {
    writeJson(join(this.profileFolder(harness, label), LOGIN_FILES[harness]), {
      simulatedAccount: null,
    } satisfies SimulatedLogin);
  }

  profileFolder(harness: HarnessName, label: string): string {
    return join(this.folder, label === 'default' ? `.${harness}` : `.${harness}-${label}`);
  }
}
