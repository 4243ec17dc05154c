import type { Outcome } from '@leeway/protocol';
import { SLOW_DOWN_STATUSES, type TurnEnd } from '../run-record.js';
import type { RateLimitLine, ResultLine } from './stream.js';

type Limit = NonNullable<Outcome['limit']>;

/** The vendor says that the account itself is lapsed or barred. */
const ACCOUNT_ERRORS = new Set<unknown>([
  'oauth_org_not_allowed',
  'account_on_hold',
  'verification_required',
  'billing_error',
]);
const PAYMENT_REQUIRED = 402;

/** With `stop_hook_prevented`, a hook spoke only after the model had finished. */
const WHOLE_ENDS = new Set<unknown>([undefined, 'completed', 'stop_hook_prevented']);
const CUT_OFF_STOPS = new Set<unknown>(['max_tokens', 'pause_turn', 'refusal', 'model_context_window_exceeded']);

export function limitIn({
  rate_limit_info: info,
}: {
  rate_limit_info: Partial<RateLimitLine['rate_limit_info']>;
}): Limit | undefined {
  // Retries that ran out on a short 429 are also "rejected", but name no reset.
  if (info.status !== 'rejected' || info.resetsAt === undefined || info.isUsingOverage) return undefined;
  // The CLI itself calls this one the Fable limit.
  const type = info.rateLimitType === 'seven_day_overage_included' ? 'seven_day_fable' : (info.rateLimitType ?? '');
  const model = /^seven_day_([a-z]{1,30})$/.exec(type)?.[1];
  return { resetsAt: info.resetsAt, ...(model && { model }) };
}

/** Null if the turn ended well. An API failure arrives as `subtype: "success"`, and an interrupt exits with 0. */
export function failureIn(line: ResultLine, before: { limit?: Limit; error?: string }): TurnEnd | null {
  const { subtype, is_error, result, errors, api_error, api_error_status: status } = line;
  if (subtype === 'success' && !is_error) return cutShort(line);
  const reason = result || errors?.join(' ') || `Claude Code ended with ${subtype}.`;
  if (api_error === 'usage_limit_reached' || before.limit) return { kind: 'limit', reason, limit: before.limit ?? {} };
  if (ACCOUNT_ERRORS.has(before.error) || status === PAYMENT_REQUIRED) {
    return { kind: 'failed', reason, setAside: 'account' };
  }
  // Any other 403 is also called a failure to authenticate, though the sign-in is good.
  const isSignedOut = (before.error === 'authentication_failed' && status !== 403) || api_error === 'no_credential';
  if (isSignedOut) return { kind: 'signed-out', reason };
  // Also a 429, but waiting does not help.
  if (api_error === 'model_requires_usage_credits') return { kind: 'failed', reason };
  if (SLOW_DOWN_STATUSES.has(status)) return { kind: 'slowed', reason };
  return before.error === 'server_error' ? { kind: 'slowed', reason, setAside: 'profile' } : { kind: 'failed', reason };
}

function cutShort({ terminal_reason: end, stop_reason: stop }: ResultLine): TurnEnd | null {
  if (end === 'hook_stopped') return { kind: 'failed', reason: 'A hook stopped Claude Code before it had finished.' };
  if (WHOLE_ENDS.has(end) && !CUT_OFF_STOPS.has(stop)) return null;
  return { kind: 'failed', reason: `Claude Code ended before it had finished: ${WHOLE_ENDS.has(end) ? stop : end}.` };
}
