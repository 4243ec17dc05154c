import { measuredPercent, usedWords } from './account-words.js';

it.each([
  ['measured', 0, false, '0%', 0],
  ['measured', 84, true, 'was 84%', 84],
  ['unknown', null, false, 'Unknown', null],
  ['assumed', 0, false, 'Assumed fresh', null],
  ['not-started', 0, false, 'Not started', null],
])('a %s window at %s (stale: %s) reads "%s"', (state, usedPercent, stale, words, bar) => {
  expect(usedWords({ state, usedPercent }, stale)).toBe(words);
  expect(measuredPercent({ state, usedPercent })).toBe(bar);
});
