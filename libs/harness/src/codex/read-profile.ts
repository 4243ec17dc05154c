import { existsSync } from 'node:fs';
import { z } from 'zod';
import { type ProfileStatus, notASubscription, signedOut } from '../profile-status.js';
import type { Profile } from '../harness.js';
import { onCliFailure, type VendorCli } from '../process/vendor-cli.js';
import { AppServer } from './app-server.js';
import { authFileOf } from './codex-vendor.js';
import { askRateLimits, readingOf } from './usage.js';

const word = z.string().nullish();

const accountSchema = z.object({
  account: z.object({ type: z.string(), email: word, planType: word }).nullable(),
  userId: word,
  requiresOpenaiAuth: z.boolean().optional(),
  workspaceRouting: z.object({ chatgptAccountId: word }).nullish().catch(null),
});

export function askAccount(server: AppServer): Promise<z.infer<typeof accountSchema>> {
  return server.ask('account/read', { refreshToken: false }, accountSchema);
}

export async function readCodexProfile(cli: VendorCli, profile: Profile): Promise<ProfileStatus> {
  const status = await readOnce(cli, profile);
  // A process that loses a race to refresh the token reports no account, though the profile is fine.
  return status.signedOut && existsSync(authFileOf(profile.folder)) ? readOnce(cli, profile) : status;
}

async function readOnce(cli: VendorCli, profile: Profile): Promise<ProfileStatus> {
  // Once it is known who is signed in, a failure costs only the reading.
  let known: ProfileStatus | undefined;
  const talk = async (server: AppServer): Promise<ProfileStatus> => {
    const answer = await askAccount(server);
    const { account, userId, requiresOpenaiAuth, workspaceRouting } = answer;
    if (requiresOpenaiAuth === false) return notASubscription(cli, profile, 'another model provider');
    if (!account) return signedOut(cli, profile);
    if (account.type !== 'chatgpt') {
      return notASubscription(cli, profile, account.type === 'apiKey' ? 'an API key' : `the provider ${account.type}`);
    }
    const workspaceId = workspaceRouting?.chatgptAccountId;
    known = { usable: true, email: account.email, identity: identityOf(workspaceId, userId), plan: planOf(account) };

    const limits = await askRateLimits(server);
    return {
      ...known,
      identity: identityOf(limits.accountId ?? workspaceId, userId),
      // The plan in the token goes stale after an upgrade.
      plan: planOf(limits.rateLimits) ?? known.plan,
      usage: readingOf(limits, new Date().toISOString()),
    };
  };
  return AppServer.use(cli, profile, talk).catch(
    onCliFailure((reason, failure) =>
      failure.signedOut ? signedOut(cli, profile) : { usable: false, ...known, reason },
    ),
  );
}

function identityOf(workspaceId: string | null | undefined, userId: string | null | undefined): string | null {
  return workspaceId && userId ? `${workspaceId}:${userId}` : null;
}

function planOf({ planType }: { planType?: string | null }): string | null {
  return planType && planType !== 'unknown' ? planType : null;
}
