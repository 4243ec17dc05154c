import { DEFAULT_SETTINGS, HOUR_MS } from '@leeway/protocol';
import { learnRhythm } from './learn-rhythm.js';
import { at, cycleOf, inOffice, rhythmOf, START_MS, WEEK_MINUTES } from './readings.fixture.js';
import { shareBetween } from './rhythm.js';
import { runOutToWarnOf } from './run-out.js';
import { trendOf } from './trend.js';

const office = (percentAnHour) => (atMs) => (inOffice(atMs) ? percentAnHour : 0);
const rhythm = rhythmOf(office(1.4));
const warning = (cycle, by = rhythm) => runOutToWarnOf(cycle, WEEK_MINUTES, DEFAULT_SETTINGS.usage, by);
/** The week opens on Monday at 04:00. */
const [TUESDAY_EVENING, FRIDAY_NOON, SATURDAY] = [40, 104, 116];

describe('learning', () => {
  it('finds when the week is used, and how much', () => {
    expect(rhythm).toMatchObject({ weeks: 3, usualPercent: expect.closeTo(70, 0) });
    expect(shareBetween(rhythm, at(0), at(TUESDAY_EVENING))).toBeCloseTo(0.4, 1);
    expect(shareBetween(rhythm, at(SATURDAY), at(168))).toBeLessThan(0.02);
    expect(shareBetween(rhythm, at(50), at(50 + 168))).toBeCloseTo(1);
  });

  it('pieces weeks together from cycles that were reset early', () => {
    const cycles = [0, 1, 2, 3, 4].map((index) => cycleOf(office(1.4), -500 + 100 * index, -400 + 100 * index));
    const pieced = learnRhythm(cycles, WEEK_MINUTES);
    expect(shareBetween(pieced, at(0), at(TUESDAY_EVENING))).toBeCloseTo(0.4, 1);
  });

  it('does not take the hours after a run-out for idle ones', () => {
    const weeks = [cycleOf(office(1.4), -504, -336), cycleOf(office(4), -336, -168), cycleOf(office(4), -168, 0)];
    expect(shareBetween(learnRhythm(weeks, WEEK_MINUTES), at(72), at(SATURDAY))).toBeCloseTo(0.4, 1);
  });

  it('leaves out spare work', () => {
    const withSpareSunday = (cycle) => {
      const add = (point) => {
        const sparePercent = Math.max(0, (point.atMs - cycle.resetsAtMs) / HOUR_MS + 20);
        return { ...point, usedPercent: point.usedPercent + sparePercent, sparePercent };
      };
      return { ...cycle, earlier: cycle.earlier.map(add), latest: add(cycle.latest) };
    };
    const weeks = [-336, -168].map((hour) => withSpareSunday(cycleOf(office(1.4), hour, hour + 168)));
    expect(shareBetween(learnRhythm(weeks, WEEK_MINUTES), at(SATURDAY), at(168))).toBeLessThan(0.02);
  });

  it('finds nothing in one week, in idle weeks, or in weeks that are not alike', () => {
    const oneDay = (day) => (atMs) => (new Date(atMs).getUTCDay() === day ? 3 : 0);
    expect(learnRhythm([], WEEK_MINUTES)).toBeNull();
    expect(learnRhythm([cycleOf(office(1.4), -168, 0)], WEEK_MINUTES)).toBeNull();
    expect(rhythmOf(() => 0)).toBeNull();
    const unlike = [1, 3, 6].map((day, index) => cycleOf(oneDay(day), -504 + 168 * index, -336 + 168 * index));
    expect(learnRhythm(unlike, WEEK_MINUTES)).toBeNull();
  });
});

describe('a warning', () => {
  it('is not spent on a Friday that only the average finds alarming', () => {
    const friday = cycleOf(office(1.7), 0, FRIDAY_NOON);
    expect(warning(friday, null)).toMatchObject({ basis: 'average' });
    expect(warning(friday)).toBeNull();
  });

  it('comes on Tuesday for a week at twice the pace, and names a working hour', () => {
    const runOut = warning(cycleOf(office(3), 0, TUESDAY_EVENING));
    expect(runOut).toMatchObject({ basis: 'rhythm', evidence: expect.stringContaining('60% used') });
    expect(new Date(runOut.atMs).getUTCDay()).toBe(4);
    expect(inOffice(runOut.atMs)).toBe(true);
  });

  const withSaturday = (hours, officePace) =>
    cycleOf((atMs) => (atMs > START_MS + SATURDAY * HOUR_MS ? 2.5 : office(officePace)(atMs)), 0, SATURDAY + hours);

  it('is not spent on a few hours out of the ordinary', () => {
    expect(warning(withSaturday(5, 1.4), null)).not.toBeNull();
    expect(warning(withSaturday(5, 1.4))).toBeNull();
  });

  it('comes of a short burn that nearly empties the week', () => {
    expect(warning(withSaturday(5, 1.6))).toMatchObject({ basis: 'recent-burn' });
  });

  it('falls back on the average when the week leaves its rhythm, and the account then shows the same', () => {
    const workedWeekend = withSaturday(13, 1.06);
    const runOut = warning(workedWeekend);
    expect(runOut.basis).toBe('average');
    expect(trendOf(workedWeekend, WEEK_MINUTES, rhythm).surge.runsOutAtMs).toBe(runOut.atMs);
  });
});
