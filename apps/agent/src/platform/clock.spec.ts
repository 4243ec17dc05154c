import { jest } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { continuedClock } from './clock.js';

afterEach(() => jest.restoreAllMocks());

it.each([HOUR_MS, -HOUR_MS])('runs on evenly when the time is set by %i ms, for the next agent too', (byMs) => {
  const [folder, beforeMs] = [scratchFolder(), Date.now()];
  const clock = continuedClock(folder);
  jest.spyOn(Date, 'now').mockReturnValue(beforeMs + byMs);
  expect(clock.wallMs()).toBe(beforeMs + byMs);
  for (const nowMs of [clock.now(), continuedClock(folder).now(), clock.fromWall(beforeMs + byMs)]) {
    expect(Math.abs(nowMs - beforeMs)).toBeLessThan(10 * MINUTE_MS);
  }
});
