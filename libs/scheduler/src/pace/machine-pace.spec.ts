import { GIB, NOW, sample, seconds } from '../scene.fixture.js';
import { MachinePace, reserveMiB } from './machine-pace.js';

let pace: MachinePace;
beforeEach(() => void (pace = new MachinePace()));

function observe(atSeconds: number, changes = {}) {
  const takenAtMs = NOW + seconds(atSeconds);
  pace.observe(sample({ ...changes, takenAtMs }));
  const { commandSlots, heldBy, allowsPlanned } = pace.room('running', takenAtMs);
  return [pace.pace, commandSlots, heldBy, allowsPlanned];
}

it('reserves a tenth of memory, from 256 to 1024 MiB', () => {
  expect([GIB, 5000, 64 * GIB].map((memoryMiB) => reserveMiB(sample({ memoryMiB })))).toEqual([256, 500, 1024]);
});

it.each([
  [{ availableMiB: 511 }, ['held', 0, 'memory', false]],
  [{ stallPercent: 20 }, ['held', 0, 'memory', false]],
  [{ availableMiB: 1023 }, ['held', 0, 'memory', false]],
  [{ stallPercent: 5 }, ['held', 0, 'memory', false]],
  [{ load: 1.5 }, ['held', 0, 'cpu', true]],
  [{ load: 1.5, availableMiB: 2047 }, ['held', 0, 'memory', false]],
  [{ availableMiB: 2047 }, ['constrained', 1, 'memory', false]],
  [{ stallPercent: 2 }, ['constrained', 1, 'memory', false]],
  [{ load: 1 }, ['constrained', 1, 'cpu', true]],
  [{ load: 0.99, availableMiB: 2048, stallPercent: 1.9 }, ['normal', 4, null, true]],
  [{ processors: 3 }, ['normal', 2, null, true]],
  [{ processors: 0.5 }, ['normal', 1, null, true]],
])('a first sample with %j gives %j', (changes, expected) => {
  expect(observe(0, changes)).toEqual(expected);
});

it('gives a slot back after 30 calm seconds, then one every 10, and opens only when all are back', () => {
  observe(0, { load: 2 });
  expect([5, 30, 35, 45, 55, 65].map((at) => observe(at))).toEqual([
    ...[0, 0, 1, 2, 3].map((slots) => ['easing', slots, 'easing', true]),
    ['normal', 4, null, true],
  ]);
});

it('slows at once, and counts the calm afresh', () => {
  const small = { processors: 2 };
  observe(0, small);
  expect(observe(5, { load: 1.2 })[0]).toBe('constrained');
  observe(10, small);
  observe(35, { load: 1.2 });
  expect([40, 65, 70].map((at) => observe(at, small)[0])).toEqual(['easing', 'easing', 'normal']);
});

it('gives the first of its reasons, and lets nothing through for them', () => {
  const closed = (heldBy: string) => ({ heldBy, allowsPlanned: false, commandSlots: 0 });
  expect(pace.room('stopping', NOW)).toEqual(closed('stopping'));
  expect(pace.room('recovering', NOW)).toEqual(closed('recovering'));
  expect(pace.room('running', NOW)).toEqual(closed('not-measured'));
  observe(0, { load: 1 });
  expect(pace.room('running', NOW + seconds(15)).heldBy).toBe('cpu');
  expect(pace.room('running', NOW + seconds(16))).toEqual(closed('not-measured'));
});
