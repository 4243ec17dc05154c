import type { Harnesses, Profile } from '@leeway/harness';
import type { HarnessName, Outcome, Reading } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { realFolder } from '../platform/allowed-folders.js';
import { Log } from '../platform/log.js';
import { type KnownProfile, KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { ProfileWatch } from './profile-watch.js';

/** What the rest of the agent knows of this machine's accounts, and tells of them. */
@Injectable()
export class AccountsService {
  readonly harnesses: Harnesses;
  /** Until then, only the profiles from before the last restart are known. */
  readonly firstRead: Promise<void>;

  constructor(
    private readonly known: KnownProfiles,
    private readonly watch: ProfileWatch,
    private readonly log: Log,
    harnesses: MachineHarnesses,
  ) {
    this.harnesses = harnesses.all;
    this.firstRead = watch.firstRead;
  }

  list(): KnownProfile[] {
    return this.known.all;
  }

  find(harness: HarnessName, label: string): KnownProfile | undefined {
    return this.list().find(({ profile }) => profile.harness === harness && profile.label === label);
  }

  findByFolder(harness: HarnessName, folder: string): KnownProfile | undefined {
    const real = (written: string): string => realFolder(written) ?? written;
    return this.list().find(({ profile }) => profile.harness === harness && real(profile.folder) === real(folder));
  }

  /** What a running task saw, which costs no request. */
  noteReading(profile: Profile, reading: Reading): void {
    this.known.notePartialReading(profile, reading);
  }

  noteOutcome(profile: Profile, outcome: Outcome): void {
    this.log.failuresOf('Reading an account after a task', this.learnFrom(profile, outcome));
  }

  private async learnFrom(profile: Profile, { kind, sessionId }: Outcome): Promise<void> {
    const reading = sessionId && (await this.harnesses[profile.harness].readingLeftBy?.(profile, sessionId));
    // One model's windows alone would make the whole account's look newer than they are.
    if (reading && reading.windows.some(({ model }) => !model)) this.noteReading(profile, reading);
    if (kind === 'limit' || kind === 'signed-out') await this.watch.readNow(profile);
  }
}
