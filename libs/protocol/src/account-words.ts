import type { Account, Headline } from './accounts.js';
import { DAY_MS, durationWords } from './durations.js';

/** The name of the account that a choice, recommendation or risk is about. A record from 0.1.0 has only its label. */
export function accountNameOf<Label extends string | null>(about: {
  account: Label;
  accountName?: string | null;
}): string | Label {
  return about.accountName ?? about.account;
}

/** "today", "on Monday", "on Jan 30": in the reader's own time zone. */
function dayWords(atMs: number, nowMs: number): string {
  const at = new Date(atMs);
  if (at.toDateString() === new Date(nowMs).toDateString()) return 'today';
  if (atMs - nowMs < 6 * DAY_MS) return `on ${at.toLocaleDateString('en-US', { weekday: 'long' })}`;
  return `on ${at.toLocaleDateString('en-US', { month: 'short', day: 'numeric' })}`;
}

/** What an account's pace means, in plain words. Call it where the words are read, so that the day is the reader's. */
export function headlineWords(headline: Headline, nowMs: number): string {
  const fromNow = (instant: string): string => `in ${durationWords(Date.parse(instant) - nowMs)}`;
  switch (headline.kind) {
    case 'used-up':
      return headline.at === null ? 'used up' : `used up, back ${fromNow(headline.at)}`;
    case 'runs-out':
      return Date.parse(headline.at) - nowMs < 60_000 ? 'about to run out' : `runs out ${fromNow(headline.at)}`;
    case 'expires':
      return `about ${headline.percent}% will expire unused ${dayWords(Date.parse(headline.at), nowMs)}`;
    case 'on-pace':
      return 'on pace to use nearly all of it';
    case 'too-early':
      return `${headline.percent}% left, too early to tell its pace`;
    case 'unknown':
      return 'usage unknown';
  }
}

/** Its pace says nothing while something other than its own use keeps an account from working. */
export function isSetAside({ eligible, condition, headline }: Account): boolean {
  return !eligible && !(condition.state === 'used-up' && headline.kind === 'used-up');
}

/** The one line that every client shows for an account. */
export function accountHeadline(account: Account, nowMs: number): string {
  return isSetAside(account) ? account.condition.label.toLowerCase() : headlineWords(account.headline, nowMs);
}

/** "+0.75", "-0.20", "0.00": spare capacity a day. */
export function spareWords(perDay: number): string {
  const rounded = Number(perDay.toFixed(2));
  return `${rounded > 0 ? '+' : ''}${rounded.toFixed(2)}`;
}
