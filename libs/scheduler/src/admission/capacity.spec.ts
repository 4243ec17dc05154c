import { changing, GIB, LOOKUP, queued, scene, seconds, several } from '../scene.fixture.js';
import { schedule } from '../schedule.js';
import { SteadyCapacity } from './capacity.js';

const capacity = (given: Parameters<typeof scene>[0]) => schedule(scene(given)).capacity;

it('says how many run at once while something waits for room', () => {
  expect(capacity({ processors: 2, queued: several(6, 't', queued, LOOKUP) })).toEqual({
    atOnce: 4,
    working: 4,
    waiting: 2,
    words: '4 at once on this computer right now',
  });
  expect(capacity({ heldBy: 'recovering', queued: [queued('t')] })).toEqual({
    atOnce: 0,
    working: 0,
    waiting: 1,
    words: 'Waiting while Leeway recovers',
  });
});

it('otherwise counts the ordinary tasks that would fit', () => {
  expect(capacity({ queued: several(2, 't', queued, changing('a.ts')) })).toEqual({
    atOnce: 12,
    working: 1,
    waiting: 1,
  });
  expect([capacity({ processors: 2 }), capacity({ availableMiB: 2 * GIB })].map(({ atOnce }) => atOnce)).toEqual([
    2, 1,
  ]);
});

it('falls at once, and rises only after holding for 15 seconds', () => {
  const steady = new SteadyCapacity();
  const shown = ([atSeconds, atOnce]: number[]) =>
    steady.show({ atOnce, working: 0, waiting: 0 }, seconds(atSeconds)).atOnce;
  const history = [
    [0, 6],
    [1, 2],
    [50, 6],
    [60, 2],
    [61, 6],
    [75, 6],
    [76, 6],
  ];
  expect(history.map(shown)).toEqual([6, 2, 2, 2, 2, 2, 6]);
});
