import { headlineWords, spareWords } from './account-words.js';

it.each([
  [0.754, '+0.75'],
  [-0.2, '-0.20'],
  [0.001, '0.00'],
  [-0.001, '0.00'],
])('gives %d spare a day as %s', (perDay, words) => {
  expect(spareWords(perDay)).toBe(words);
});

it.each([
  [-5, 'about to run out'],
  [0, 'about to run out'],
  [59, 'about to run out'],
  [600, 'runs out in 10 min'],
])('gives a run-out %d seconds away as "%s"', (seconds, words) => {
  const nowMs = Date.parse('2027-01-04T09:00:00Z');
  const at = new Date(nowMs + seconds * 1000).toISOString();
  expect(headlineWords({ kind: 'runs-out', at }, nowMs)).toBe(words);
});
