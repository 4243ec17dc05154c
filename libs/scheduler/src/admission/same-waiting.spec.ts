import { inMinutes, NOW } from '../scene.fixture.js';
import { sameWaiting } from './same-waiting.js';

const written = {
  reason: 'room',
  words: 'Starts when “a” finishes',
  on: ['a'],
  expectedAt: inMinutes(3),
  canStartNow: true,
} as const;

it.each([
  [{}, true],
  [{ expectedAt: inMinutes(3.9) }, true],
  [{ expectedAt: inMinutes(4.1) }, false],
  [{ expectedAt: undefined }, false],
  [{ on: ['b'] }, false],
  [{ words: 'Other words' }, false],
  [{ canStartNow: false }, false],
  [{ retryAt: inMinutes(1) }, false],
])('a reason changed by %j is the same: %s', (change, same) => {
  expect(sameWaiting(written, { ...written, ...change }, NOW)).toBe(same);
});

it('lets a distant guess move further, and notices a first reason', () => {
  expect(sameWaiting({ ...written, expectedAt: inMinutes(60) }, { ...written, expectedAt: inMinutes(66) }, NOW)).toBe(
    true,
  );
  expect(sameWaiting(null, written, NOW)).toBe(false);
});
