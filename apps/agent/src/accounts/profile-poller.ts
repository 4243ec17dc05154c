import { pollDelayMs } from '@leeway/allocation';
import { type Harness, type Profile, type ProfileRefusal, stillRefused } from '@leeway/harness';
import { MINUTE_MS, type ProfileReport } from '@leeway/protocol';
import type { Clock } from '../platform/clock.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import type { KnownProfiles } from './known-profiles.js';
import type { PollTurnsService } from './poll-turns.service.js';

const LONGEST_RECHECK_MS = 15 * MINUTE_MS;
/** A request that is refused costs nothing. */
const LONGEST_SET_ASIDE_MS = 5 * MINUTE_MS;

interface Dependencies {
  harness: Harness;
  known: KnownProfiles;
  turns: PollTurnsService;
  clock: Clock;
}

/** Decides when one profile is read. */
export class ProfilePoller {
  private failures = 0;
  private dueAtMs = 0;
  private stamp: string | null = null;
  private polling: Promise<void> | null = null;
  private retired = false;

  /** Without waiting for a turn. */
  readonly readNow = oneAtATime(() => this.read());

  constructor(
    public profile: Profile,
    private readonly dependencies: Dependencies,
  ) {}

  /** Reads it if it is due, or if its sign-in has changed. */
  poll(): Promise<void> {
    return (this.polling ??= this.readIfCalledFor().finally(() => (this.polling = null)));
  }

  /** Reads it only if its sign-in may have changed since the last read. */
  async confirmSignIn(): Promise<void> {
    // Until the first read has ended, what is known is from before the restart.
    if (this.stamp === null) await this.polling;
    else if (this.stamp !== (await this.currentStamp())) await this.readNow();
  }

  /** Until a request gets through again. */
  setAside(refusal: ProfileRefusal): void {
    this.failures = 1;
    this.waitFor(MINUTE_MS);
    this.dependencies.known.noteRefusal(this.profile, refusal);
  }

  retire(): void {
    this.retired = true;
  }

  private async readIfCalledFor(): Promise<void> {
    const { known, turns, clock } = this.dependencies;
    if (this.stamp !== (await this.currentStamp())) return this.readNow();
    if (clock.now() < this.dueAtMs) return;

    // No other machine's turn can show that a profile here has recovered.
    const report = known.reportOf(this.profile);
    if (!report?.usable || !report.identity) return this.readNow();
    const turn = await turns.claim({ harness: report.harness, identity: report.identity, failures: this.failures });
    if (turn.granted) return this.readNow();
    if (turn.usage) known.noteFleetReading(this.profile, turn.usage);
    this.waitFor(turn.askAgainInMs);
  }

  private async read(): Promise<void> {
    const { harness, known } = this.dependencies;
    const report = await harness.read(this.profile);
    // Taken afterwards, because the CLI itself may have refreshed its sign-in.
    this.stamp = await this.currentStamp();
    if (this.retired) return;
    known.noteRead(this.profile, report);
    const refusal = report.usable ? known.refusalOf(this.profile) : undefined;
    if (refusal && !(await stillRefused(harness, this.profile, refusal))) {
      known.noteRefusal(this.profile, undefined);
    }
    const shown = known.reportOf(this.profile) ?? report;
    this.failures = shown.reason ? this.failures + 1 : 0;
    this.waitFor(this.delayAfter(shown));
  }

  /** A profile that is not usable is tried again soon: that read stops before the vendor's usage route. */
  private delayAfter({ usable, refused }: ProfileReport): number {
    if (usable) return pollDelayMs(this.failures);
    return Math.min(MINUTE_MS * 2 ** (this.failures - 1), refused ? LONGEST_SET_ASIDE_MS : LONGEST_RECHECK_MS);
  }

  private waitFor(forMs: number): void {
    this.dueAtMs = this.dependencies.clock.now() + forMs;
  }

  private async currentStamp(): Promise<string> {
    const { harness } = this.dependencies;
    return JSON.stringify(await Promise.all([harness.installed(), harness.signInStamp(this.profile)]));
  }
}
