import { type ProfileReport, profileReportSchema, type Reading } from '@leeway/protocol';
import type { Profile } from './harness.js';
import type { VendorCli } from './process/vendor-cli.js';
import { oneLine } from './text.js';

/** What a CLI says of one profile. With a `reason`, any usage is not fresh. */
export interface ProfileStatus {
  usable: boolean;
  reason?: string;
  signedOut?: true;
  identity?: string | null;
  email?: string | null;
  plan?: string | null;
  usage?: Reading | null;
}

export function unusable(reason: string): ProfileStatus {
  return { usable: false, reason };
}

export function signedOut(cli: VendorCli, { folder }: Profile): ProfileStatus {
  return {
    ...unusable(`Signed out. Sign in: ${cli.commandLine(folder, cli.vendor.signInArguments)}`),
    signedOut: true,
  };
}

export function notASubscription(cli: VendorCli, { folder }: Profile, instead: string): ProfileStatus {
  const signIn = cli.commandLine(folder, cli.vendor.signInArguments);
  return unusable(`Uses ${instead}, not a subscription. Remove that from the profile, then sign in: ${signIn}`);
}

/** Always valid, because one entry that the hub refused would take the machine's other accounts with it. */
export function reportOf(profile: Profile, status: ProfileStatus): ProfileReport {
  const reason = status.reason && oneLine(status.reason);
  return (
    profileReportSchema.safeParse({ ...profile, ...status, reason }).data ??
    profileReportSchema.parse({
      ...profile,
      ...unusable('Its CLI described the account in a way Leeway cannot store.'),
    })
  );
}
