import { HOUR_MS } from '@leeway/protocol/durations';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** "at 14:00", or "on Sat Jan 09 at 02:00" when the time alone would not say which day. In local time. */
export function clockWords(atMs: number, nowMs: number): string {
  const at = new Date(atMs);
  const time = `at ${twoDigits(at.getHours())}:${twoDigits(at.getMinutes())}`;
  return atMs - nowMs < 18 * HOUR_MS ? time : `on ${at.toDateString().slice(0, 10)} ${time}`;
}

export function percentWords(percent: number): string {
  return `${Number(percent.toFixed(1))}%`;
}

export function countWords(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Keeps a reported sentence on one line and ready to be joined to others. */
export function clause(text: string): string {
  return text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
}

export function isoTime(ms: number): string;
export function isoTime(ms: number | null): string | null;
export function isoTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
