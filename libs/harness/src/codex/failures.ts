import { SECOND_MS } from '@leeway/protocol';
import type { TurnEnd } from '../run-record.js';
import { modelScope } from '../windows.js';

type Failure = Pick<TurnEnd, 'kind' | 'setAside'>;

const LIMIT: Failure = { kind: 'limit' };
const SIGNED_OUT: Failure = { kind: 'signed-out' };
const SLOWED: Failure = { kind: 'slowed' };
const OUT_OF_REACH: Failure = { kind: 'slowed', setAside: 'profile' };
const LAPSED: Failure = { kind: 'failed', setAside: 'account' };

/** `codex exec` gives no error code, only these words. */
const WORDS: [Failure, RegExp][] = [
  [LIMIT, /^(You.ve hit your usage limit|Your workspace is out of credits|Quota exceeded|To use Codex with your)/],
  [SIGNED_OUT, /^(Your access token could not be refreshed|unexpected status 401)/],
  [SLOWED, /^(exceeded retry limit, last status: 429|rate limit exceeded|Selected model is at capacity)/],
  [OUT_OF_REACH, /^(Connection failed|stream disconnected|unexpected status 5|We.re currently experiencing high)/],
  [OUT_OF_REACH, /^(workspace routing discovery (failed|timed out)|request timed out)/],
  [LAPSED, /^unexpected status 402/],
];

/** The app server has the codes, which hold when the words change. */
const CODES = new Map<unknown, Failure>([
  ['usageLimitExceeded', LIMIT],
  ['projectSpendLimitExceeded', LIMIT],
  ['organizationSpendLimitExceeded', LIMIT],
  ['unauthorized', SIGNED_OUT],
  ['rateLimitExceeded', SLOWED],
  ['serverOverloaded', SLOWED],
  ['flexUnavailable', SLOWED],
  ['policyCapacityUnavailable', SLOWED],
  ['internalServerError', OUT_OF_REACH],
]);

export function failureFromWords(reason: string): TurnEnd {
  const failure = WORDS.find(([, words]) => words.test(reason))?.[0] ?? { kind: 'failed' };
  if (failure !== LIMIT) return { ...failure, reason };
  const model = /usage limit for (\S{1,100})\. /.exec(reason)?.[1];
  return { ...failure, reason, limit: model ? { model: modelScope(model) } : {} };
}

export function failureFromCode(code: unknown): Failure | undefined {
  return CODES.get(code);
}

/** Null unless the message is a retry after a rate limit or an overload. */
export function slowDownIn(message: string): { retryAfterMs: number | null } | null {
  const cause = /^Reconnecting\.\.\. \S+ \((.*)/s.exec(message)?.[1] ?? '';
  if (!WORDS.some(([failure, words]) => failure === SLOWED && words.test(cause))) return null;
  const seconds = /try again in (\d{1,6}(?:\.\d+)?)s/.exec(cause)?.[1];
  return { retryAfterMs: seconds ? Number(seconds) * SECOND_MS : null };
}
