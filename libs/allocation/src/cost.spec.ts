import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { NOW, reading, seats, session, shown, week } from './accounts.fixture.js';
import { expectedLengthMs, intensity, learnFromReading, learnFromSeat, NOTHING_LEARNED } from './cost.js';

const run = (hours, model = null) => ({ model, fromMs: NOW - hours * HOUR_MS, toMs: NOW });
const booked = (windows, rest) => shown('work', windows, rest).usage.windows.map(({ bookedPercent }) => bookedPercent);

/** The week's percent per hour that is booked after an hour between these two readings. */
function rateAfter(before, after, live = [run(1)]) {
  const cost = learnFromReading(NOTHING_LEARNED, {
    previous: reading([before], 1),
    reading: reading([after]),
    live,
    harness: 'claude',
    planWeight: 1,
  });
  return booked([week(10, 84)], { cost, bookings: seats(1, { minutes: 60 }) })[0];
}

describe('a booking', () => {
  it("starts from 45 minutes at 2% of a weight-1 week an hour, on the windows that bound the seat's model", () => {
    const windows = [week(0, 84), session(0, 4), week(0, 84, 'opus')];
    expect(booked(windows, { bookings: seats(1) })).toEqual([1.5, expect.closeTo(1.5 / 0.14), 0]);
    expect(booked(windows, { bookings: seats(1, { model: 'opus' }), plan: 'max_20x' })[2]).toBe(0.375);
  });

  it('gives up what a reading has shown', () => {
    const bookings = seats(1, { minutes: 120, startedAtMs: NOW - 30 * MINUTE_MS });
    expect(booked(null, { bookings, reading: reading([week(10, 84)], 1) })).toEqual([4]);
    expect(booked(null, { bookings, reading: reading([week(11, 84)]) })).toEqual([3]);
  });

  it('goes on while its seat outlasts what was expected', () => {
    expect(booked([week(10, 84)], { bookings: seats(1, { minutes: 60, startedAtMs: NOW - 5 * HOUR_MS }) })).toEqual([
      1.5,
    ]);
  });
});

describe('readings', () => {
  it('move the rate from the default towards what was measured', () => {
    expect(rateAfter(week(10, 84), week(18, 84))).toBe(5);
    expect(rateAfter(week(10, 84), week(10, 84))).toBe(1);
  });

  it.each([
    ['with no seat at work', week(10, 84), week(30, 84), []],
    ['across a reset', week(10, -0.5), week(30, 160), undefined],
    ['across an early reset', week(10, 84), week(12, 167), undefined],
    ['that reach the limit', week(99, 84), week(100, 84), undefined],
  ])('teach nothing %s', (_, before, after, live) => {
    expect(rateAfter(before, after, live)).toBe(2);
  });

  it('do not put a leap down to a seat that barely ran', () => {
    expect(rateAfter(week(10, 84), week(60, 84), [run(0.001)])).toBeLessThan(3.1);
  });
});

describe('ended seats', () => {
  it('teach how long work takes beside what was stated', () => {
    let cost = NOTHING_LEARNED;
    for (let seat = 0; seat < 100; seat++) cost = learnFromSeat(cost, { ...run(0.5), minutes: 10 });
    expect(expectedLengthMs(cost, 10) / MINUTE_MS).toBeCloseTo(29.3, 1);
    expect(expectedLengthMs(cost, null)).toBe(45 * MINUTE_MS);
  });

  it('teach as quickly that short work runs long', () => {
    let cost = NOTHING_LEARNED;
    for (let seat = 0; seat < 10; seat++) cost = learnFromSeat(cost, { ...run(1), minutes: 1.5 });
    expect(expectedLengthMs(cost, 1.5) / MINUTE_MS).toBeCloseTo(46.5, 1);
  });

  it('teach, by their tokens, which models cost more', () => {
    const tokens = (output) => ({ input: 0, cachedInput: 0, output });
    const heavy = learnFromSeat(NOTHING_LEARNED, { ...run(1, 'opus'), minutes: null, tokens: tokens(9000) });
    const cost = learnFromSeat(heavy, { ...run(1, 'haiku'), minutes: null, tokens: tokens(1000) });
    expect(['opus', 'haiku', 'sonnet'].map((model) => intensity(cost, model))).toEqual([1.4, 0.6, 1]);
  });
});
