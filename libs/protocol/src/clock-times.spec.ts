import { clockWords, inLocalTime, jsonInLocalTime } from './clock-times.js';

const NOW_MS = Date.parse('2026-12-31T09:00:00Z');

it.each([
  ['resets at 14:00 UTC.', 'resets at 14:00.'],
  ['at 14:00 UTC+5:30, then at 20:15 UTC-8', 'at 08:30, then at 04:15'],
  ['back on Sat Jan 02 at 02:00 UTC+13', 'back on Fri Jan 01 at 13:00'],
  ['was on Wed Dec 30 at 23:30 UTC-1', 'was on Thu Dec 31 at 00:30'],
  ['Starts about Fri 01:00 UTC+3, when', 'Starts about Thu 22:00, when'],
  ['about Tue 23:30 UTC-5:30', 'about Wed 05:00'],
  ['lunch at 12:30', 'lunch at 12:30'],
])('reads "%s" in UTC as "%s"', (sentence, local) => {
  expect(inLocalTime(sentence, NOW_MS)).toBe(local);
});

it("writes every kind of time in the reader's own way", () => {
  const twelveHour = (at) => `${at.getHours() % 12} ${at.getHours() < 12 ? 'am' : 'pm'}`;
  const words = 'at 14:00 UTC, on Sat Jan 02 at 02:00 UTC or about Fri 01:00 UTC+3';
  expect(JSON.parse(jsonInLocalTime(JSON.stringify({ words }), NOW_MS, twelveHour))).toEqual({
    words: 'at 2 pm, on Sat Jan 02 at 2 am or about Thu 10 pm',
  });
});

it('names the zone, and the day once the time alone would not say it', () => {
  expect(clockWords(Date.parse('2027-01-01T02:00:00Z'), NOW_MS)).toBe('at 02:00 UTC');
  expect(clockWords(Date.parse('2027-01-01T03:00:00Z'), NOW_MS)).toBe('on Fri Jan 01 at 03:00 UTC');
});

it("moves the hub's sentences, and leaves a user's text as it is", () => {
  const said = 'at 14:00 UTC+1';
  const answer = { title: said, text: said, waiting: { words: said }, wakes: [{ leadId: 'lead', text: said }] };
  expect(JSON.parse(jsonInLocalTime(JSON.stringify(answer), NOW_MS))).toEqual({
    title: said,
    text: said,
    waiting: { words: 'at 13:00' },
    wakes: [{ leadId: 'lead', text: 'at 13:00' }],
  });
});
