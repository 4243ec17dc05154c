import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { parseJson } from '../text.js';
import { epochMsSchema } from '../windows.js';
import { rateLimitsSchema } from './usage.js';

const word = z.string().nullish().catch(null);

const stateSchema = z.object({
  hasCompletedOnboarding: z.boolean().optional().catch(undefined),
  oauthAccount: z
    .object({
      accountUuid: word,
      organizationUuid: word,
      emailAddress: word,
      organizationType: word,
      organizationRateLimitTier: word,
      userRateLimitTier: word,
    })
    .nullish()
    .catch(null),
  cachedUsageUtilization: z
    .object({ fetchedAtMs: epochMsSchema, accountUuid: word, utilization: rateLimitsSchema.nullish().catch(null) })
    .transform(({ fetchedAtMs: fetchedAt, ...rest }) => ({ fetchedAt, ...rest }))
    .nullish()
    .catch(null),
});
export type ClaudeState = z.infer<typeof stateSchema>;
export type CachedAccount = NonNullable<ClaudeState['oauthAccount']>;

/** A profile's `.claude.json`, or null if it is there but cannot be read. */
export async function readState(file: string): Promise<ClaudeState | null> {
  try {
    return parseJson(new TextDecoder().decode(await readFile(file)), stateSchema);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? {} : null;
  }
}
