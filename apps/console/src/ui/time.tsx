import { DAY_MS, durationWords } from '@leeway/protocol/durations';
import type { ReactNode } from 'react';
import { hubNowMs, useTimedWords } from '../hub/clock.js';

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

const WEEKDAY_AND_TIME = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' });

/** With the date only when a weekday would not say which. */
export function weekdayWords(at: string): string {
  return Math.abs(Date.parse(at) - hubNowMs()) < 6 * DAY_MS ? WEEKDAY_AND_TIME.format(new Date(at)) : momentWords(at);
}

export function momentWords(at: string | number): string {
  return DATE_AND_TIME.format(new Date(at));
}

function Time({ at, words }: { at: string; words: (passedMs: number) => string }): ReactNode {
  return (
    <time dateTime={at} title={momentWords(at)}>
      {useTimedWords((nowMs) => words(nowMs - Date.parse(at)))}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  return <Time at={at} words={(passedMs) => (passedMs < 10_000 ? 'just now' : `${durationWords(passedMs)} ago`)} />;
}

export function Until({ at }: { at: string }): ReactNode {
  return <Time at={at} words={(passedMs) => (passedMs < 0 ? `in ${durationWords(-passedMs)}` : 'now')} />;
}

/** How long something took, or has taken so far. */
export function Elapsed({ from, to }: { from: string; to: string | null }): ReactNode {
  return <Time at={from} words={(passedMs) => durationWords(to ? Date.parse(to) - Date.parse(from) : passedMs)} />;
}
