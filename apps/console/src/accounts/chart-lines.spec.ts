import { DAY_MS } from '@leeway/protocol/durations';
import { chartLines } from './chart-lines.js';

const day = (number) => new Date(number * DAY_MS).toISOString();
const inDays = (line) => line.map(({ atMs, percent }) => [atMs / DAY_MS, percent]);

/** A week from day 20 to day 27, last read on day 22. */
function linesOf({ usedPercent = 20, forecast = null, state = 'measured', ...pace }) {
  const points = [
    { observedAt: day(1), usedPercent: 5 },
    { observedAt: day(22), usedPercent },
  ];
  const window = { state, resetsAt: day(27), pace: { percentPerDay: null, runsOutAt: null, ...pace } };
  return chartLines({ windowMinutes: 10_080, points, forecast }, window);
}

it('draws recent readings, the even pace, and a projection to the reset', () => {
  const { used, evenPace, projected } = linesOf({ percentPerDay: 10 });
  expect(inDays(used)).toEqual([[22, 20]]);
  expect(inDays(evenPace).flat()).toEqual([20, 0, 27, 100]);
  expect(inDays(projected).flat()).toEqual([22, 20, 27, 70]);
});

it('projects to empty when the account says that it runs out, and at no other time', () => {
  const pace = { usedPercent: 50, percentPerDay: 25, runsOutAt: day(24) };
  expect(inDays(linesOf(pace).projected).at(-1)).toEqual([24, 100]);
  expect(inDays(linesOf({ ...pace, forecast: { runsOutAt: day(23) } }).projected).at(-1)).toEqual([24, 100]);
});

it.each([
  ['with no pace yet', {}],
  ['once used up', { usedPercent: 120, percentPerDay: 60 }],
  ['for a window only assumed fresh', { state: 'assumed', percentPerDay: 10 }],
])('projects nothing %s', (_, window) => {
  expect(linesOf(window).projected).toEqual([]);
});
