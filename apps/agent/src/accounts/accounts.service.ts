import { diagnose, type Harnesses, type Profile } from '@leeway/harness';
import { isAnotherAccount } from '@leeway/harness/account-id';
import type { HarnessName, Outcome, Reading, Work } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { realFolder } from '../platform/allowed-folders.js';
import { Log } from '../platform/log.js';
import { keyOf, type KnownProfile, KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { ProfileMonitor } from './profile-monitor.js';

/** A run, and who was signed in to its profile when it began. */
export interface ProfileUse {
  profile: Profile;
  model: string | null;
  /** Unset when that was not known. */
  identity?: string;
}

export function switchedWords({ label }: Profile): string {
  return `The profile ${label} has been signed in to another account.`;
}

/** What the rest of the agent knows of this machine's accounts, and tells of them. */
@Injectable()
export class AccountsService {
  readonly harnesses: Harnesses;
  /** Until then, only the profiles from before the last restart are known. */
  readonly firstRead: Promise<void>;
  readonly onSwitch: KnownProfiles['onSwitch'];
  /** By profile, how many of its latest runs ended slowed. */
  private readonly slowedRuns = new Map<string, number>();

  constructor(
    private readonly known: KnownProfiles,
    private readonly monitor: ProfileMonitor,
    private readonly log: Log,
    harnesses: MachineHarnesses,
  ) {
    this.harnesses = harnesses.all;
    this.firstRead = monitor.firstRead;
    this.onSwitch = known.onSwitch;
  }

  list(): KnownProfile[] {
    return this.known.all;
  }

  find(harness: HarnessName, label: string): KnownProfile | undefined {
    return this.list().find(({ profile }) => profile.harness === harness && profile.label === label);
  }

  /** A profile that is still on its first read is not gone, and `firstRead` does not wait for a slow one. */
  async findOnceRead(harness: HarnessName, label: string): Promise<KnownProfile | undefined> {
    if (!this.find(harness, label)) await this.monitor.pollerNamed(harness, label)?.poll();
    return this.find(harness, label);
  }

  findByFolder(harness: HarnessName, folder: string): KnownProfile | undefined {
    const real = (written: string): string => realFolder(written) ?? written;
    return this.list().find(({ profile }) => profile.harness === harness && real(profile.folder) === real(folder));
  }

  /** Finds and reads a profile that has just been made. */
  lookAgain(): Promise<void> {
    return this.monitor.poll();
  }

  /** Ahead of its turn, unless its last read failed: a vendor that has refused is left alone. */
  async readAgain(profile: Profile): Promise<void> {
    if (!this.known.reportOf(profile)?.reason) await this.monitor.pollerOf(profile)?.readNow();
  }

  /** Who would pay for a run that starts now. */
  async signedInTo(profile: Profile): Promise<string | undefined> {
    await this.monitor.pollerOf(profile)?.confirmSignIn();
    return this.known.reportOf(profile)?.identity ?? undefined;
  }

  /** What a running task saw, which costs no request. */
  noteReading(use: ProfileUse, reading: Reading): void {
    if (!this.hasSwitched(use)) this.known.notePartialReading(use.profile, reading);
  }

  /** Lets the account learn from a run's end, and sets it aside if the trouble was its own. */
  async settle(use: ProfileUse, ended: Outcome): Promise<Outcome> {
    const { profile } = use;
    const poller = this.monitor.pollerOf(profile);
    this.log.failuresOf('Reading an account after a task', this.learnFrom(use, ended));
    // A probe would go to whoever is signed in now.
    if (this.hasSwitched(use)) return { ...ended, setAside: undefined };
    const slowedInARow = ended.kind === 'slowed' ? (this.slowedRuns.get(keyOf(profile)) ?? 0) + 1 : 0;
    this.slowedRuns.set(keyOf(profile), slowedInARow);
    const { outcome, refusal } = await diagnose(this.harnesses[profile.harness], { ...use, slowedInARow }, ended);
    if (refusal) {
      // First, so that a profile that is plainly signed out is reported as that.
      if (!this.known.refusalOf(profile)) await poller?.readNow();
      if (this.known.reportOf(profile)?.usable && !this.hasSwitched(use)) poller?.setAside(refusal);
    } else if (poller && (ended.kind === 'limit' || ended.kind === 'signed-out')) {
      this.log.failuresOf('Reading an account after a task', poller.readNow());
    }
    return outcome;
  }

  hasSwitched({ profile, identity }: ProfileUse): boolean {
    return identity !== undefined && identity !== this.known.reportOf(profile)?.identity;
  }

  /** The work's profile, if the hub chose it before hearing that another account has signed in. */
  switchedProfileOf(work: Work): Profile | undefined {
    if (work.kind !== 'harness') return undefined;
    const known = this.find(work.harness, work.profileLabel);
    return known && isAnotherAccount(known.report, work.accountId) ? known.profile : undefined;
  }

  private async learnFrom(use: ProfileUse, { sessionId }: Outcome): Promise<void> {
    const { profile } = use;
    const reading = sessionId && (await this.harnesses[profile.harness].readingLeftBy?.(profile, sessionId));
    // One model's windows alone would make the whole account's look newer than they are.
    if (reading && reading.windows.some(({ model }) => !model)) this.noteReading(use, reading);
  }
}
