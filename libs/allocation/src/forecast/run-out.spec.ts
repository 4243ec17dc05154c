import { DEFAULT_SETTINGS } from '@leeway/protocol';
import { HOUR_MS } from '@leeway/protocol/durations';
import { at, trackOf, tracksOf, WEEK_MINUTES, type Row } from './readings.fixture.js';
import { byWindowAverage, runOutToWarnOf } from './run-out.js';

const { usage } = DEFAULT_SETTINGS;
const warning = (rows: Row[], settings = {}) =>
  runOutToWarnOf(trackOf(...rows).current, WEEK_MINUTES, { ...usage, ...settings });

describe('the window average', () => {
  const hour = 168 - 113.7146;

  it('sees 84% with 4.7 days left empty in 10.3 hours', () => {
    const runOut = warning([[hour, 84]])!;
    expect((runOut.atMs - at(hour)) / HOUR_MS).toBeCloseTo(10.3, 1);
    expect(runOut).toMatchObject({ basis: 'average', evidence: "84% used in the window's first 2.3 days" });
  });

  it('warns only when the run-out is far enough before the reset', () => {
    expect(warning([[hour, 84]], { runOutWarningHours: 103 })).not.toBeNull();
    expect(warning([[hour, 84]], { runOutWarningHours: 120 })).toBeNull();
  });

  it('waits for the minimum percent used', () => {
    expect(warning([[24, 49]], { minimumPercentUsed: 50 })).toBeNull();
    expect(warning([[24, 50]], { minimumPercentUsed: 50 })).not.toBeNull();
  });

  it('leaves a session window alone', () => {
    expect(runOutToWarnOf(trackOf([1, 90, 5]).current, 300, { ...usage, runOutWarningHours: 0 })).toBeNull();
  });
});

describe('recent burn', () => {
  it('sees 40% to 70% in 3 hours empty 3 hours later, which the average misses', () => {
    const burst: Row[] = [
      [110, 40],
      [117, 40],
      [118, 50],
      [119, 60],
      [120, 70],
    ];
    expect(byWindowAverage(trackOf(...burst).current, WEEK_MINUTES)).toBeNull();
    expect(warning(burst)).toEqual({
      atMs: at(123),
      basis: 'recent-burn',
      evidence: '30 points used in the last 3 h, to 70%',
    });
  });

  it("sees a week's first hours", () => {
    expect(
      warning([
        [0.5, 1],
        [1, 8],
        [2, 16],
      ]),
    ).toMatchObject({ basis: 'recent-burn' });
  });

  it('forgets a burst that is over', () => {
    expect(
      warning([
        [117, 40],
        [118, 50],
        [119, 60],
        [120, 70],
        [126, 70],
      ]),
    ).toBeNull();
  });
});

it.each<[string, Row[]]>([
  [
    '4% used two hours in',
    [
      [0, 0],
      [1, 2],
      [2, 4],
    ],
  ],
  [
    'a one-point dip',
    [
      [100, 50],
      [100.1, 49],
      [100.2, 50],
      [100.3, 51],
    ],
  ],
  [
    'a stray high reading',
    [
      [60, 20],
      [60.1, 20],
      [60.2, 95],
      [60.3, 20],
    ],
  ],
  [
    'a stray high reading among hourly ones',
    [
      [117, 40],
      [118, 40],
      [119, 70],
      [120, 41],
    ],
  ],
  [
    'a stray low reading',
    [
      [130, 60],
      [130.1, 60],
      [130.2, 5],
      [130.3, 60],
      [130.4, 61],
    ],
  ],
  [
    'a rise that only one reading shows',
    [
      [1, 1],
      [2, 30],
    ],
  ],
  [
    'a burst with plenty left',
    [
      [100, 20],
      [101, 28],
      [102, 35],
    ],
  ],
])('%s never spends the warning', (_, rows) => {
  expect(tracksOf(rows).map(({ current }) => runOutToWarnOf(current, WEEK_MINUTES, usage))).toEqual(
    rows.map(() => null),
  );
});
