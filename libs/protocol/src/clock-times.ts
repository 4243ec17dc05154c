import { DAY_MS, HOUR_MS, MINUTE_MS } from './durations.js';

/** Further ahead than this, a time alone would not say which day. */
const TIME_ALONE_MS = 18 * HOUR_MS;
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const ZONED_TIME = /\b(?:on [A-Z][a-z]{2} ([A-Z][a-z]{2}) (\d\d) )?at (\d\d):(\d\d) UTC(?:([+-])(\d\d?)(?::(\d\d))?)?/g;

/** The fields in which the hub writes sentences. Titles, prompts, results and logs are a user's own text. */
const SENTENCE_FIELDS = new Set(['reason', 'words', 'detail']);

const twoDigits = (value: number): string => String(value).padStart(2, '0');

function localWords(at: Date, withDay: boolean): string {
  const time = `at ${twoDigits(at.getHours())}:${twoDigits(at.getMinutes())}`;
  return withDay ? `on ${at.toDateString().slice(0, 10)} ${time}` : time;
}

function zoneWords(at: Date): string {
  const ahead = -at.getTimezoneOffset();
  const [hours, minutes] = [Math.trunc(Math.abs(ahead) / 60), Math.abs(ahead) % 60];
  return ahead === 0 ? 'UTC' : `UTC${ahead < 0 ? '-' : '+'}${hours}${minutes ? `:${twoDigits(minutes)}` : ''}`;
}

/** "at 14:00 UTC+1", or "on Sat Jan 09 at 02:00 UTC". It names its zone, so that `inLocalTime` can move it to the reader's. */
export function clockWords(atMs: number, nowMs: number): string {
  const at = new Date(atMs);
  return `${localWords(at, atMs - nowMs >= TIME_ALONE_MS)} ${zoneWords(at)}`;
}

/** The sentence with each of its `clockWords` in this computer's time zone. */
export function inLocalTime(sentence: string, nowMs: number): string {
  return sentence.replace(ZONED_TIME, (...match: (string | undefined)[]) => {
    const [, month, day, hour, minute, sign, zoneHours = 0, zoneMinutes = 0] = match;
    const aheadMs = (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR_MS + Number(zoneMinutes) * MINUTE_MS);
    const intoDayMs = Number(hour) * HOUR_MS + Number(minute) * MINUTE_MS - aheadMs;
    if (month === undefined) {
      const days = Math.floor((nowMs + TIME_ALONE_MS - intoDayMs) / DAY_MS);
      return localWords(new Date(days * DAY_MS + intoDayMs), false);
    }
    const monthsAway = MONTHS.indexOf(month) - new Date(nowMs).getUTCMonth();
    const nearestYear = new Date(nowMs).getUTCFullYear() - Math.round(monthsAway / MONTHS.length);
    return localWords(new Date(Date.UTC(nearestYear, MONTHS.indexOf(month), Number(day)) + intoDayMs), true);
  });
}

/** A JSON answer or event, with the hub's sentences in this computer's time zone. */
export function jsonInLocalTime(json: string, nowMs: number): string {
  if (!json.includes(' UTC')) return json;
  return JSON.stringify(JSON.parse(json), function (this: object, key, value: unknown) {
    const isWakeText = key === 'text' && 'leadId' in this;
    return typeof value === 'string' && (SENTENCE_FIELDS.has(key) || isWakeText) ? inLocalTime(value, nowMs) : value;
  });
}
