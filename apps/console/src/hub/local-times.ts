import { inLocalTime, jsonInLocalTime } from '@leeway/protocol/clock-times';
import { hubNowMs } from './clock.js';

const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' });

/** On this browser's 12-hour or 24-hour clock, which its own time fields use too. */
export function timeOfDayWords(at: Date | number): string {
  return TIME_OF_DAY.format(at);
}

/** One of the hub's sentences, with its times as the rest of the page gives them. */
export function localSentence(sentence: string): string {
  return inLocalTime(sentence, hubNowMs(), timeOfDayWords);
}

/** The same for every sentence in an answer or event. */
export function localJson(json: string): string {
  return jsonInLocalTime(json, hubNowMs(), timeOfDayWords);
}
