import { headlineWords } from '@leeway/protocol';
import { NOW, seats, session, shown, week } from './accounts.fixture.js';

it.each([
  [[week(30, 84)], /^about 40% will expire unused on (Thursday|Friday)$/],
  [[week(50, 84)], /^on pace to use nearly all of it$/],
  [[week(80, 128)], /^runs out in 10 h$/],
  [[week(10, 84), session(80, 3)], /^runs out in 30 min$/],
  [[week(100, 48), session(100, 1)], /^used up, back in 2 days$/],
  [[week(3, 167)], /^97% left, too early to tell its pace$/],
  [[week(90, -1)], /^100% left, too early/],
  [[week(30, 84), week(100, 84, 'opus')], /^about 40%/],
  [[week(null, 84)], /^usage unknown$/],
  [null, /^usage unknown$/],
])('%j reads as %s', (windows, words) => {
  expect(headlineWords(shown('work', windows).headline, NOW)).toMatch(words);
});

it('counts what is booked', () => {
  const busy = shown('work', [week(30, 84)], { bookings: seats(8, { minutes: 120 }) });
  expect(busy.headline.percent ?? 0).toBeLessThan(40);
});
