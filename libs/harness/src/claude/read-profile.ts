import { MINUTE_MS, type Reading } from '@leeway/protocol';
import { z } from 'zod';
import { type ProfileStatus, notASubscription, signedOut, unusable } from '../profile-status.js';
import type { Profile } from '../harness.js';
import { CliFailure, onCliFailure, type VendorCli } from '../process/vendor-cli.js';
import { exitWords } from '../run-record.js';
import { parseJson } from '../text.js';
import { stateFileOf } from './claude-vendor.js';
import { type AuthStatus, authStatusSchema, identityOf, otherPayer, planOf, trustedAccount } from './identity.js';
import { type ClaudeState, readState } from './state-file.js';
import { type ClaudeRateLimits, rateLimitsSchema, readingOf } from './usage.js';

/** No hooks, MCP servers, tools or transcript. */
export const BARE_SESSION = ['--safe-mode', '--strict-mcp-config', '--no-session-persistence', '--tools', ''];

/** The CLI reuses its cache for a minute. Older numbers mean that its own fetch failed. */
const FRESH_MS = 2 * MINUTE_MS;
const REQUEST_ID = 'leeway-usage';

const controlResponseSchema = z.object({
  type: z.literal('control_response'),
  response: z.object({ request_id: z.literal(REQUEST_ID), subtype: z.string(), response: z.unknown().optional() }),
});
const usageReplySchema = z.object({ rate_limits: rateLimitsSchema.nullable() });

type UsageCache = ClaudeState['cachedUsageUtilization'];

export async function readClaudeProfile(cli: VendorCli, profile: Profile): Promise<ProfileStatus> {
  const stateFile = stateFileOf(profile.folder, cli.home);
  // Checked first, because the CLI rewrites this file.
  if (!(await readState(stateFile))) {
    return unusable(`${stateFile} cannot be read as JSON. Repair it, or restore it from the profile's backups folder.`);
  }
  const status = await askStatus(cli, profile);
  if (!status.loggedIn) return signedOut(cli, profile);
  const payer = otherPayer(status);
  if (payer) return notASubscription(cli, profile, payer);

  const state = (await readState(stateFile)) ?? {};
  const account = trustedAccount(status, state);
  const who = { identity: identityOf(account), email: status.email, plan: planOf(status, account) };
  const ownCache = ({ cachedUsageUtilization: cache }: ClaudeState): UsageCache =>
    account && cache?.accountUuid === account.accountUuid ? cache : null;
  const usage = cachedReading(ownCache(state));

  if (!state.hasCompletedOnboarding) {
    const reason = `First-run setup is unfinished. Finish it by running: ${cli.commandLine(profile.folder)}`;
    return { ...who, ...unusable(reason), usage };
  }
  const readUsage = async (): Promise<ProfileStatus> => {
    const limits = await askUsage(cli, profile);
    if (limits) return { usable: true, ...dated(cli, limits, ownCache((await readState(stateFile)) ?? {})) };
    // A refused refresh looks like any other failed fetch, but the CLI then drops its tokens.
    if (!(await askStatus(cli, profile)).loggedIn) return signedOut(cli, profile);
    return { usable: true, reason: whyNotFresh(cli) };
  };
  return { ...who, usage, ...(await readUsage().catch(onCliFailure((reason) => ({ usable: true, reason })))) };
}

export async function askStatus(cli: VendorCli, { folder }: Profile): Promise<AuthStatus> {
  const { lines, exit } = await cli.run({ folder, args: ['auth', 'status'] });
  // A version manager's wrapper may print lines of its own around the answer.
  const status = parseJson(/^\{.*\}$/ms.exec(lines.join('\n'))?.[0] ?? '', authStatusSchema);
  if (status) return status;
  throw exit.exitCode === 0 ? cli.unknownReply('auth status') : new CliFailure(exitWords(cli.vendor.title, exit));
}

async function askUsage(cli: VendorCli, { folder }: Profile): Promise<ClaudeRateLimits | null> {
  const args = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose', ...BARE_SESSION];
  const request = { subtype: 'get_usage', skip_behaviors: true };
  const { response } = await cli.converse({ folder, args }, (claude) => {
    claude.send({ type: 'control_request', request_id: REQUEST_ID, request });
    return claude.receive(controlResponseSchema);
  });
  if (response.subtype === 'error') {
    throw new CliFailure('This version of Claude Code cannot report usage. Update it: claude update');
  }
  const reply = usageReplySchema.safeParse(response.response);
  if (!reply.success) throw cli.unknownReply('the usage request');
  return reply.data.rate_limits;
}

/** The CLI serves numbers up to an hour old without saying so. Only fresh ones come with `limits`. */
function dated(cli: VendorCli, limits: ClaudeRateLimits, cache: UsageCache): Pick<ProfileStatus, 'usage' | 'reason'> {
  const cacheIsFresh = cache && Date.now() - Date.parse(cache.fetchedAt) < FRESH_MS;
  const fromOldCache = cache && !cacheIsFresh && !limits.limits;
  const usage = readingOf(limits, cacheIsFresh || fromOldCache ? cache.fetchedAt : new Date().toISOString());
  if (usage.windows.length === 0) throw new CliFailure('Claude Code named no usage window that Leeway knows.');
  return fromOldCache ? { usage, reason: whyNotFresh(cli) } : { usage };
}

function cachedReading(cache: UsageCache): Reading | null {
  return cache?.utilization ? readingOf(cache.utilization, cache.fetchedAt) : null;
}

function whyNotFresh({ vendor, setup }: VendorCli): string {
  const blocker = vendor.usageBlockingVariables.find((variable) => setup.env[variable]);
  return blocker
    ? `${blocker} stops Claude Code from fetching usage. Unset it where Leeway runs.`
    : 'Claude Code could not fetch usage: Anthropic may be rate-limiting the request (429), or out of reach.';
}
