import { discoverProfiles, type Profile } from '@leeway/harness';
import { type HarnessName, SECOND_MS } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type Cancel, Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { SleepDetector } from '../platform/sleep-detector.js';
import { Reporter } from '../uplink/reporter.js';
import { keyOf, KnownProfiles } from './known-profiles.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { PollTurnsService } from './poll-turns.service.js';
import { ProfilePoller } from './profile-poller.js';

const POLL_EVERY_MS = 10 * SECOND_MS;
/** The first report waits this long for a slow profile, and then goes without it. */
const FIRST_REPORT_MS = 8 * SECOND_MS;

/** Finds this machine's profiles, keeps them read, and reports them. */
@Injectable()
export class ProfileMonitor implements OnModuleInit, OnModuleDestroy {
  readonly firstRead: Promise<void>;
  private endFirstRead!: () => void;
  private reporting = false;
  private pollers = new Map<string, ProfilePoller>();
  private searched?: string[];
  private installed?: HarnessName[];
  private readonly timers: Cancel[] = [];
  private readonly rediscover = oneAtATime(() => this.discover());

  constructor(
    private readonly harnesses: MachineHarnesses,
    private readonly known: KnownProfiles,
    private readonly turns: PollTurnsService,
    reporter: Reporter,
    private readonly clock: Clock,
    private readonly log: Log,
    config: MachineConfig,
    sleep: SleepDetector,
  ) {
    this.firstRead = new Promise<void>((resolve) => (this.endFirstRead = resolve)).then(() => {
      this.reporting = true;
      reporter.changed();
    });
    reporter.contribute('accounts', () => (this.reporting ? known.reports : undefined));
    reporter.contribute('searched', () => this.searched);
    reporter.contribute('harnesses', () => this.installed);
    known.onChange(() => {
      if (this.reporting) reporter.changed();
    });
    config.onChange(() => this.pollInBackground());
    sleep.onWaking(() => this.pollInBackground());
  }

  /** Until it is known what is installed, a report would tell the hub that nothing is. */
  async onModuleInit(): Promise<void> {
    await this.rediscover();
    this.log.failuresOf('Reading accounts', this.readWhatIsDue().finally(this.endFirstRead));
    this.timers.push(
      this.clock.after(FIRST_REPORT_MS, this.endFirstRead),
      this.clock.every(POLL_EVERY_MS, () => this.pollInBackground()),
    );
  }

  onModuleDestroy(): void {
    for (const cancel of this.timers) cancel();
    for (const poller of this.pollers.values()) poller.retire();
  }

  async poll(): Promise<void> {
    await this.rediscover();
    await this.readWhatIsDue();
  }

  pollerOf(profile: Profile): ProfilePoller | undefined {
    return this.pollers.get(keyOf(profile));
  }

  pollerNamed(harness: HarnessName, label: string): ProfilePoller | undefined {
    return [...this.pollers.values()].find(({ profile }) => profile.harness === harness && profile.label === label);
  }

  private pollInBackground(): void {
    this.log.failuresOf('Reading accounts', this.poll());
  }

  private async readWhatIsDue(): Promise<void> {
    await Promise.all([...this.pollers.values()].map((poller) => poller.poll()));
  }

  private async discover(): Promise<void> {
    const harnesses = Object.values(this.harnesses.all);
    const installed = await Promise.all(harnesses.map((harness) => harness.installed()));
    const { profiles, searched } = await discoverProfiles(this.harnesses.all);
    if (this.harnesses.stopped) return;

    const pollers = new Map(profiles.map((profile) => [keyOf(profile), this.pollerFor(profile)]));
    for (const [key, poller] of this.pollers) if (!pollers.has(key)) poller.retire();
    this.pollers = pollers;
    this.searched = searched;
    this.installed = harnesses.filter((_, index) => installed[index]).map(({ name }) => name);
    this.known.keepOnly(profiles);
  }

  private pollerFor(profile: Profile): ProfilePoller {
    const { known, turns, clock } = this;
    const harness = this.harnesses.all[profile.harness];
    const poller = this.pollers.get(keyOf(profile)) ?? new ProfilePoller(profile, { harness, known, turns, clock });
    poller.profile = profile;
    return poller;
  }
}
