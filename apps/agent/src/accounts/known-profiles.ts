import { join } from 'node:path';
import type { Profile, ProfileRefusal } from '@leeway/harness';
import { homePaths } from '@leeway/home/paths';
import { LIMITS, pathSchema, type ProfileReport, profileReportSchema, type Reading } from '@leeway/protocol';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { z } from 'zod';
import { AgentOptions } from '../platform/agent-options.js';
import { Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { StateFile } from '../platform/state-file.js';
import { afterRead, isNews, newerOf, sameAccount, topUp } from './merging.js';

const refusalSchema = z.object({
  scope: z.enum(['account', 'profile']),
  reason: z.string(),
  model: z.string().nullish(),
}) satisfies z.ZodType<ProfileRefusal>;

const storedSchema = z.object({
  version: z.literal(1),
  profiles: z.array(profileReportSchema.extend({ folder: pathSchema, refusal: refusalSchema.optional() })),
});

export interface KnownProfile {
  profile: Profile;
  report: ProfileReport;
}

interface Entry extends KnownProfile {
  /** The hub's reading, taken by whichever machine had the turn. Used here, and never reported back. */
  fleetReading: Reading | null;
  /** Set while it is set aside. A read cannot show this, because it makes no model request. */
  refusal?: ProfileRefusal;
}

/** A read's own reason comes first: it names the fix. */
function shownReport({ report, refusal }: Entry): ProfileReport {
  if (!refusal || !report.usable) return report;
  return { ...report, usable: false, refused: refusal.scope, reason: refusal.reason };
}

export function keyOf({ harness, folder }: Profile): string {
  return `${harness}:${folder}`;
}

/** The last thing known of each profile. It is stored, so that a failing read after a restart loses nothing. */
@Injectable()
export class KnownProfiles implements OnApplicationShutdown {
  private entries = new Map<string, Entry>();
  private readonly file: StateFile<z.infer<typeof storedSchema>>;
  private readonly changes = new Listeners();
  private readonly switches = new Listeners<Profile>();
  readonly onChange = this.changes.add;
  /** Another account has signed in to the profile. */
  readonly onSwitch = this.switches.add;

  constructor(
    { env }: AgentOptions,
    log: Log,
    private readonly clock: Clock,
  ) {
    this.file = new StateFile(join(homePaths(env).agentFolder, 'profiles.json'), storedSchema, log);
    for (const { refusal, ...report } of this.file.read()?.profiles ?? []) {
      const profile = { harness: report.harness, label: report.label, folder: report.folder };
      this.entries.set(keyOf(profile), { profile, report, fleetReading: null, refusal });
    }
  }

  /** What this machine measured itself. */
  get reports(): ProfileReport[] {
    return [...this.entries.values()].map(shownReport);
  }

  /** With the newest reading from anywhere. */
  get all(): KnownProfile[] {
    return [...this.entries.values()].map((entry) => ({
      profile: entry.profile,
      report: { ...shownReport(entry), usage: newerOf(entry.report.usage, entry.fleetReading) },
    }));
  }

  reportOf(profile: Profile): ProfileReport | undefined {
    const entry = this.entries.get(keyOf(profile));
    return entry && shownReport(entry);
  }

  refusalOf(profile: Profile): ProfileRefusal | undefined {
    return this.entries.get(keyOf(profile))?.refusal;
  }

  noteRefusal(profile: Profile, refusal: ProfileRefusal | undefined): void {
    const entry = this.entries.get(keyOf(profile));
    if (!entry) return;
    entry.refusal = refusal;
    this.save();
  }

  /** Forgets the profiles that have gone, and follows any change of label. */
  keepOnly(profiles: Profile[]): void {
    const before = this.labels();
    const kept = profiles.flatMap((profile): [string, Entry][] => {
      const entry = this.entries.get(keyOf(profile));
      return entry ? [[keyOf(profile), { ...entry, profile, report: { ...entry.report, label: profile.label } }]] : [];
    });
    this.entries = new Map(kept);
    if (this.labels() !== before) this.save();
  }

  noteRead(profile: Profile, next: ProfileReport): void {
    const last = this.entries.get(keyOf(profile));
    const report = { ...afterRead(last?.report, next, this.clock.wallMs()), label: profile.label };
    const kept = last && sameAccount(last.report, next) ? last : undefined;
    this.entries.set(keyOf(profile), { fleetReading: null, ...kept, profile, report });
    this.save();
    if (last?.report.identity && !kept) this.switches.tell(profile);
  }

  notePartialReading(profile: Profile, partial: Reading): void {
    const entry = this.entries.get(keyOf(profile));
    const last = entry ? newerOf(entry.report.usage, entry.fleetReading) : null;
    if (!entry || !isNews(last, partial)) return;
    const usage = last ? topUp(last, partial) : partial;
    entry.report = { ...entry.report, usage: { ...usage, windows: usage.windows.slice(0, LIMITS.windowsPerReading) } };
    this.save();
  }

  noteFleetReading(profile: Profile, reading: Reading): void {
    const entry = this.entries.get(keyOf(profile));
    if (entry) entry.fleetReading = reading;
  }

  onApplicationShutdown(): Promise<void> {
    return this.file.written();
  }

  private labels(): string {
    return JSON.stringify([...this.entries].map(([key, { profile }]) => [key, profile.label]).sort());
  }

  private save(): void {
    const profiles = [...this.entries.values()].map(({ profile, report, refusal }) => ({
      ...report,
      folder: profile.folder,
      refusal,
    }));
    this.file.write({ version: 1, profiles });
    this.changes.tell();
  }
}
