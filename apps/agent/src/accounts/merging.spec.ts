import { isBehind } from './merging.js';

const week = (usedPercent, resetsAt) => ({ windows: [{ id: 'week', usedPercent, resetsAt }] });

it.each([
  ['a lower figure', 39, '2027-01-08T09:00:20Z', true],
  ['a higher figure', 41, '2027-01-08T09:00:20Z', false],
  ['a high figure from before the last reset', 90, '2027-01-01T09:00:00Z', true],
  ['a low figure from after a reset', 1, '2027-01-11T09:00:00Z', false],
])('tells whether %s is older than what is known', (_, usedPercent, resetsAt, behind) => {
  expect(isBehind(week(usedPercent, resetsAt), week(40, '2027-01-08T09:00:00Z'))).toBe(behind);
});
