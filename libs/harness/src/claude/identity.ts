import { z } from 'zod';
import type { CachedAccount, ClaudeState } from './state-file.js';

const word = z.string().nullish();

export const authStatusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: word,
  apiProvider: word,
  email: word,
  orgId: word,
  subscriptionType: word,
  planTier: word,
});
export type AuthStatus = z.infer<typeof authStatusSchema>;

/** The cached account outlives a sign-out, so it is believed only when it names whoever is signed in. */
export function trustedAccount(status: AuthStatus, { oauthAccount: cached }: ClaudeState): CachedAccount | null {
  if (!status.email || cached?.emailAddress?.toLowerCase() !== status.email.toLowerCase()) return null;
  return status.orgId && cached.organizationUuid !== status.orgId ? null : cached;
}

export function identityOf(account: CachedAccount | null): string | null {
  return account?.organizationUuid && account.accountUuid ? `${account.organizationUuid}:${account.accountUuid}` : null;
}

/** The subscription comes first, because a premium Team seat has the tier string of Max 5x. */
export function planOf(status: AuthStatus, account: CachedAccount | null): string | null {
  const subscription = status.subscriptionType || account?.organizationType?.replace(/^claude_/, '') || null;
  const tiers = [account?.userRateLimitTier, account?.organizationRateLimitTier, status.planTier];
  const maxTier = tiers.map((tier) => tier?.match(/max_\d+x$/)?.[0]).find(Boolean) ?? null;
  if (subscription === 'team' && maxTier) return 'team_premium';
  if (subscription && subscription !== 'max') return subscription;
  return maxTier ?? (status.planTier === 'pro' ? 'pro' : null);
}

/** What pays in place of a subscription, if anything does. */
export function otherPayer({ authMethod, apiProvider }: AuthStatus): string | null {
  if (apiProvider && apiProvider !== 'firstParty') return `the provider ${apiProvider}`;
  if (!authMethod || authMethod === 'claude.ai') return null;
  return authMethod.startsWith('api_key') ? 'an API key' : `a credential of the kind ${authMethod}`;
}
