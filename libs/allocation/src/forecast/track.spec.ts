import fc from 'fast-check';
import { endingOf, pointsOf } from './cycle.js';
import { at, trackOf, tracksOf, type Row } from './readings.fixture.js';

const SECOND = 1 / 3600;
const cyclesIn = (...rows: Row[]) => new Set(tracksOf(rows).map(({ current }) => current.firstSeenAtMs)).size;
const percents = (...rows: Row[]) => pointsOf(trackOf(...rows).current).map(({ usedPercent }) => usedPercent);

describe('telling cycles apart', () => {
  it.each<[string, number, Row[]]>([
    [
      'a reset that wobbles across a minute',
      1,
      [
        [50, 84, 168 - 0.4 * SECOND],
        [51, 84, 168 + 0.4 * SECOND],
        [52, 85, 168 + 29 * SECOND],
      ],
    ],
    [
      'an idle window whose reset slides, then is used',
      1,
      [
        [0, 0, 168],
        [1, 0, 169],
        [9, 0, 177],
        [10, 2, 178],
        [11, 3, 178],
      ],
    ],
    [
      'a reset time that arrives late',
      1,
      [
        [1, 3, null],
        [2, 4],
      ],
    ],
    [
      'a dip',
      1,
      [
        [1, 2],
        [2, 1],
        [3, 2],
      ],
    ],
    [
      'one stray empty reading',
      1,
      [
        [50, 84],
        [51, 84],
        [52, 0],
        [53, 85],
      ],
    ],
    [
      'a reset on time',
      2,
      [
        [160, 70],
        [169, 0, 337],
      ],
    ],
    [
      'a reset on time, with no next reset',
      2,
      [
        [160, 2],
        [169, 0, null],
      ],
    ],
    [
      'an early reset',
      2,
      [
        [50, 84],
        [51, 84],
        [52, 1, 220],
      ],
    ],
    [
      'an early reset that keeps the reset time',
      2,
      [
        [50, 84],
        [51, 84],
        [52, 0],
        [52.1, 1],
      ],
    ],
  ])('%s makes %i', (_, count, rows) => {
    expect(cyclesIn(...rows)).toBe(count);
  });

  it('goes back to the same cycle when a reset turns out to be a stray reading', () => {
    expect(trackOf([50, 84], [51, 0, 219], [52, 90]).current.firstSeenAtMs).toBe(at(50));
    expect(trackOf([50, 84], [51, 0], [52, 84]).current.firstSeenAtMs).toBe(at(50));
  });

  it('follows readings that share one time', () => {
    expect(cyclesIn([50, 84], [50, 0, 200], [50, 60, 200])).toBe(2);
    expect(percents([50, 84], [50, 100])).toEqual([84, 100]);
  });

  it('makes no more cycles however long two resets alternate', () => {
    expect(cyclesIn([50, 84], [51, 60, 200], [52, 84], [53, 60, 200], [54, 85], [55, 61, 200])).toBe(2);
  });
});

describe('believing readings', () => {
  it('drops a jump that the next reading takes back', () => {
    expect(percents([50, 20], [50.1, 21], [50.2, 90], [50.3, 21])).toEqual([20, 21, 21]);
  });

  it('keeps a jump that the next reading confirms', () => {
    expect(percents([50, 20], [50.1, 21], [50.2, 60], [50.3, 62])).toEqual([20, 21, 60, 62]);
  });

  it('does not let a reading confirm itself, or an older one rewrite history', () => {
    expect(percents([50, 20], [50.1, 21], [50.2, 90], [50.2, 90], [49, 90])).toEqual([20, 21]);
  });

  it('keeps a flat stretch as its two ends', () => {
    const { current } = trackOf([1, 5], [2, 5], [3, 5], [4, 5]);
    expect(pointsOf(current).map(({ atMs }) => atMs)).toEqual([at(1), at(4)]);
  });

  it('keeps points in order and bounded, whatever arrives', () => {
    const steps = fc.array(fc.tuple(fc.integer({ min: -1, max: 5 }), fc.integer({ min: 40, max: 48 })), {
      minLength: 1500,
      maxLength: 1500,
    });
    fc.assert(
      fc.property(steps, (moves) => {
        let hour = 0;
        const times = pointsOf(
          trackOf(...moves.map(([minutes, used]): Row => [(hour += minutes / 60), used])).current,
        ).map(({ atMs }) => atMs);
        expect(times.length).toBeLessThanOrEqual(400);
        expect(times).toEqual(times.toSorted());
      }),
      { seed: 1, numRuns: 5 },
    );
  });
});

describe('how a cycle ended', () => {
  it.each([
    ['expired', 70, 175, 168],
    ['reset-early', 70, 101, 101],
    ['ran-out', 100, 175, 168],
  ])('%s', (ending, usedPercent, overAtHour, endedAtHour) => {
    expect(endingOf(trackOf([100, usedPercent]).current, at(overAtHour))).toEqual({
      ending,
      usedPercent,
      endedAtMs: at(endedAtHour),
    });
  });
});
