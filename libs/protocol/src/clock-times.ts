import { DAY_MS, HOUR_MS, MINUTE_MS } from './durations.js';

/** Further ahead than this, a time alone would not say which day. */
const TIME_ALONE_MS = 18 * HOUR_MS;
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const ZONED_TIME = /\b(?:on [A-Z][a-z]{2} ([A-Z][a-z]{2}) (\d\d) )?at (\d\d):(\d\d) UTC(?:([+-])(\d\d?)(?::(\d\d))?)?/g;

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
/** Further ahead than this, a weekday would not say which week. */
const WEEKDAY_ALONE_MS = 6 * DAY_MS;
const ROUGH_TIME = /\babout ([A-Z][a-z]{2}) (\d\d):(\d\d) UTC(?:([+-])(\d\d?)(?::(\d\d))?)?/g;

/** The fields in which the hub writes sentences. Titles, prompts, results and logs are a user's own text. */
const SENTENCE_FIELDS = new Set(['reason', 'words', 'detail']);

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** How a reader writes a time of day. */
export type TimeWords = (at: Date) => string;

const twentyFourHour: TimeWords = (at) => `${twoDigits(at.getHours())}:${twoDigits(at.getMinutes())}`;

function localWords(at: Date, withDay: boolean, timeWords: TimeWords): string {
  const time = `at ${timeWords(at)}`;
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
  return `${localWords(at, atMs - nowMs >= TIME_ALONE_MS, twentyFourHour)} ${zoneWords(at)}`;
}

function roughWords(at: Date, timeWords: TimeWords): string {
  return `about ${WEEKDAYS[at.getDay()] ?? ''} ${timeWords(at)}`;
}

/** "about Thu 22:00 UTC", for a time that is only a forecast. */
export function aboutWords(atMs: number, nowMs: number): string {
  const at = new Date(atMs);
  return atMs - nowMs < WEEKDAY_ALONE_MS
    ? `${roughWords(at, twentyFourHour)} ${zoneWords(at)}`
    : clockWords(atMs, nowMs);
}

/** From the UTC midnight of the day that the words name. */
function intoDayOf([hour, minute, sign, zoneHours = '0', zoneMinutes = '0']: (string | undefined)[]): number {
  const aheadMs = (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR_MS + Number(zoneMinutes) * MINUTE_MS);
  return Number(hour) * HOUR_MS + Number(minute) * MINUTE_MS - aheadMs;
}

/** The sentence with each of its `clockWords` and `aboutWords` in this computer's time zone. */
export function inLocalTime(sentence: string, nowMs: number, timeWords: TimeWords = twentyFourHour): string {
  const roughlyLocal = sentence.replace(ROUGH_TIME, (_, weekday: string, ...time: (string | undefined)[]) => {
    const intoDayMs = intoDayOf(time);
    const lastDay = Math.floor((nowMs + WEEKDAY_ALONE_MS - intoDayMs) / DAY_MS);
    const daysBack = (new Date(lastDay * DAY_MS).getUTCDay() - WEEKDAYS.indexOf(weekday) + 7) % 7;
    return roughWords(new Date((lastDay - daysBack) * DAY_MS + intoDayMs), timeWords);
  });
  return roughlyLocal.replace(ZONED_TIME, (...match: (string | undefined)[]) => {
    const [, month, day, ...time] = match;
    const intoDayMs = intoDayOf(time);
    if (month === undefined) {
      const days = Math.floor((nowMs + TIME_ALONE_MS - intoDayMs) / DAY_MS);
      return localWords(new Date(days * DAY_MS + intoDayMs), false, timeWords);
    }
    const monthsAway = MONTHS.indexOf(month) - new Date(nowMs).getUTCMonth();
    const nearestYear = new Date(nowMs).getUTCFullYear() - Math.round(monthsAway / MONTHS.length);
    return localWords(new Date(Date.UTC(nearestYear, MONTHS.indexOf(month), Number(day)) + intoDayMs), true, timeWords);
  });
}

/** A JSON answer or event, with the hub's sentences in this computer's time zone. */
export function jsonInLocalTime(json: string, nowMs: number, timeWords?: TimeWords): string {
  if (!json.includes(' UTC')) return json;
  return JSON.stringify(JSON.parse(json), function (this: object, key, value: unknown) {
    const isWakeText = key === 'text' && 'leadId' in this;
    const isSentence = typeof value === 'string' && (SENTENCE_FIELDS.has(key) || isWakeText);
    return isSentence ? inLocalTime(value, nowMs, timeWords) : value;
  });
}
