import { WEEK_MS, weekShapes } from './week-shapes.js';

const at = (percent) => new Date((WEEK_MS * percent) / 100).toISOString();
const points = [
  { at: at(0), usedPercent: 20 },
  { at: at(50), usedPercent: 60 },
];

it('draws what is left until the reset, and the wedge of it that spare work takes', () => {
  const spare = { startsAt: at(25), percent: 30 };
  const shapes = weekShapes({ usedPercent: 20, points, resetsAt: at(50), spare }, 0);
  expect(shapes.left.join(' ')).toBe('0,0 0,80 50,40 50,0');
  expect(shapes.spare.join(' ')).toBe('25,60 50,40 50,10');
});

it('draws a level line without a pace, and nothing without a reading', () => {
  const idle = { points: [], resetsAt: null, spare: null };
  expect(weekShapes({ ...idle, usedPercent: 5 }, 0).left.join(' ')).toBe('0,0 0,95 100,95 100,0');
  expect(weekShapes({ ...idle, usedPercent: null }, 0).left).toEqual([]);
});
