import { SECOND_MS } from '@leeway/protocol';
import type { Verdict } from '../run-record.js';
import { modelScope } from '../windows.js';

type FailureKind = 'limit' | 'signed-out' | 'slowed';

/** `codex exec` gives no error code, only these words. */
const WORDS: [FailureKind, RegExp][] = [
  ['limit', /^(You.ve hit your usage limit|Your workspace is out of credits|Quota exceeded|To use Codex with your)/],
  ['signed-out', /^(Your access token could not be refreshed|unexpected status 401)/],
  ['slowed', /^(exceeded retry limit, last status: 429|rate limit exceeded|Selected model is at capacity)/],
];

/** The app server has the codes, which hold when the words change. */
const CODES = new Map<unknown, FailureKind>([
  ['usageLimitExceeded', 'limit'],
  ['unauthorized', 'signed-out'],
  ['rateLimitExceeded', 'slowed'],
  ['serverOverloaded', 'slowed'],
]);

export function verdictFromWords(reason: string): Verdict {
  const kind = WORDS.find(([, words]) => words.test(reason))?.[0] ?? 'failed';
  if (kind !== 'limit') return { kind, reason };
  const model = /usage limit for (\S{1,100})\. /.exec(reason)?.[1];
  return { kind, reason, limit: model ? { model: modelScope(model) } : {} };
}

export function kindFromCode(code: unknown): FailureKind | undefined {
  return CODES.get(code);
}

/** Null unless the message is a retry after a rate limit or an overload. */
export function slowDownIn(message: string): { retryAfterMs: number | null } | null {
  const cause = /^Reconnecting\.\.\. \S+ \((.*)/s.exec(message)?.[1];
  if (!cause || verdictFromWords(cause).kind !== 'slowed') return null;
  const seconds = /try again in (\d{1,6}(?:\.\d+)?)s/.exec(cause)?.[1];
  return { retryAfterMs: seconds ? Number(seconds) * SECOND_MS : null };
}
