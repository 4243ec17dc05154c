import type { ProblemCode } from '@leeway/protocol';
import { aboutWords } from '@leeway/protocol/clock-times';
import type { Choice } from './choice.js';
import { lowest } from './order.js';
import type { Verdict } from './verdicts.js';
import { clockWords, isoTime } from './words.js';

type RuledOut = Extract<Verdict, { grade: 'ruled-out' }>;

/** Why no account can take the work, and when one may. */
export interface Shortfall {
  code: ProblemCode;
  /** For a waiting line: "Starts when work's session resets at 14:00". It holds no figure that drifts. */
  words: string;
  retryAt?: string;
  /** It waits for quota that would expire, and not for a limit to lift. */
  isSpare: boolean;
  accounts: { id: string; name: string; label: string; reason: string }[];
}

const liftsAtMs = ({ obstacle }: RuledOut): number => obstacle.lifts?.atMs ?? Infinity;

function waitingWords(verdict: RuledOut, nowMs: number): string {
  const { account } = verdict.standing;
  const { lifts, kind, words } = verdict.obstacle;
  if (kind === 'held')
    return `${account.name} is ${words}. Release it with: leeway release ${/^\w[\w.@+-]*$/.test(account.name) ? account.name : account.id}`;
  if (kind === 'spare') {
    if (!lifts) return `Waits for quota that would expire: ${account.name} ${words}`;
    return `Starts ${aboutWords(lifts.atMs, nowMs)}, when ${account.name} ${lifts.event}`;
  }
  if (kind !== 'quota') return `${account.name} cannot take it: ${words}`;
  if (!lifts) return `Starts when ${account.name} has room`;
  const sooner = account.bookings.length > 0 && !verdict.standing.obstacle ? ', or sooner if its seats leave room' : '';
  return `Starts when ${account.name}'s ${lifts.event} ${clockWords(lifts.atMs, nowMs)}${sooner}`;
}

/** For a choice in which every account is ruled out. */
export function shortfallOf({ want, verdicts }: Choice, nowMs: number): Shortfall {
  const ruledOut = verdicts.filter((verdict) => verdict.grade === 'ruled-out');
  const shortOfQuota = ruledOut.filter(({ obstacle }) => obstacle.kind === 'quota' || obstacle.kind === 'spare');
  // An account that is fenced out says little while one that is not can be named.
  const unfenced = ruledOut.filter(({ obstacle }) => obstacle.kind !== 'fenced');
  const telling = unfenced.length > 0 ? unfenced : ruledOut.slice(0, 1);
  const next = lowest(shortOfQuota, liftsAtMs) ?? (telling.length === 1 ? telling[0] : undefined);
  const kind = want.harness ? `${want.harness} account` : 'account';
  const none = ruledOut.length === 0 ? `No ${kind} has been found here` : `No ${kind} is eligible`;
  const refusal = next?.obstacle.kind === 'held' ? 'account_held' : 'account_unavailable';
  return {
    code: want.named ? refusal : 'no_eligible_account',
    words: next ? waitingWords(next, nowMs) : none,
    retryAt: next?.obstacle.lifts && isoTime(next.obstacle.lifts.atMs),
    isSpare: next?.obstacle.kind === 'spare',
    accounts: ruledOut.map(({ standing: { account }, obstacle }) => ({
      id: account.id,
      name: account.name,
      label: account.label,
      reason: obstacle.words,
    })),
  };
}

const MOST_ACCOUNTS_IN_A_SENTENCE = 8;

/** The whole refusal as one text, for a caller that cannot wait. */
export function shortfallWords({ words, accounts }: Shortfall): string {
  const unsaid = accounts.filter(({ reason }) => !words.includes(reason));
  const listed = unsaid.slice(0, MOST_ACCOUNTS_IN_A_SENTENCE).map(({ name, reason }) => `${name}: ${reason}`);
  const more = unsaid.length > listed.length ? [`And ${unsaid.length - listed.length} more`] : [];
  return [...listed, ...more, words].join('. ');
}
