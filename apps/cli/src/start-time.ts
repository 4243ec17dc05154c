import { InvalidArgumentError } from 'commander';
import { parseSeconds } from './options.js';

const DATE_AND_TIME =
  /^(?:(\d{4})-(\d\d)-(\d\d)[T ])?([01]?\d|2[0-3]):([0-5]\d)(?::[0-5]\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/;

/** A time of day is its next occurrence here. A date with no zone is in this computer's. */
export function startTime(text: string, now: Date): Date {
  if (/^\+?[\d.]+[smhd]$/.test(text)) return new Date(now.getTime() + parseSeconds(text.replace('+', '')) * 1000);
  const [matched, year, month, day, hour, minute, zone] = DATE_AND_TIME.exec(text) ?? [];
  if (matched && !year && !zone) {
    const next = new Date(now);
    next.setHours(Number(hour), Number(minute), 0, 0);
    if (next <= now) next.setDate(next.getDate() + 1);
    return next;
  }
  const at = new Date(text.replace(/[T ](\d+)/, (_, hours: string) => `T${hours.padStart(2, '0')}`));
  // Date would take February 30 for a day in March.
  const isADay = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() === Number(day);
  if (isADay && !Number.isNaN(at.getTime())) return at;
  throw new InvalidArgumentError(
    'Give a time such as 22:00, a delay such as 2h, or a date such as "2027-01-09 22:00".',
  );
}
