import { DEFAULT_SETTINGS, HOUR_MS, SPEND_CAP } from '@leeway/protocol';
import { DEFAULT_POLICY } from '../account-state.js';
import { account, inHours, NOW, reading, seats, session, shown, week } from '../accounts.fixture.js';
import { benchFor } from '../benches.js';
import { choose } from '../choice.js';
import { learnFromReading, learnFromSeat, NOTHING_LEARNED } from '../cost.js';
import { rhythmOf } from '../forecast/readings.fixture.js';
import { shortfallOf } from '../shortfall.js';
import { rankAccounts } from '../standing.js';

/** "starts", or why not. */
function outcome(accounts, { places = 12, awaited = [], minutes = 10 } = {}) {
  const settings = DEFAULT_SETTINGS;
  const spare = { placesFor: () => places, awaitedAccountIds: new Set(awaited) };
  const standings = rankAccounts([accounts].flat(), settings, NOW);
  const choice = choose(standings, { canWait: true, minutes, spare }, { settings, nowMs: NOW });
  return choice.verdicts[0].grade === 'ruled-out' ? shortfallOf(choice, NOW) : 'starts';
}

const research = (windows, rest) => account('research', windows, rest);
const hoursUntil = ({ retryAt }) => (Date.parse(retryAt) - NOW) / HOUR_MS;
const DUE = [session(0, null), week(40, 10)];

describe('the time', () => {
  it('is when the hours left are only just enough, and the wait says so', () => {
    const wait = outcome(research([session(0, null), week(30, 84)]));
    expect(wait.isSpare).toBe(true);
    expect(wait.words).toMatch(/^Starts about Thu \d\d:00 UTC, when research would lose 40% of its week$/);
    // 40% takes three sessions of five hours, and spare work plans on only a part of each.
    expect(84 - hoursUntil(wait)).toBeGreaterThan(15);
    expect(84 - hoursUntil(wait)).toBeLessThan(40);
    expect(outcome(research(DUE))).toBe('starts');
  });

  it('is the one that it foretold, if the week goes as expected', () => {
    const inHoursFromNow = (hours) => research([session(0, null), week(30 + (30 * hours) / 84, 84 - hours)]);
    const foretold = hoursUntil(outcome(inHoursFromNow(0)));
    expect(outcome(inHoursFromNow(foretold - 1.5))).not.toBe('starts');
    expect(outcome(inHoursFromNow(foretold))).toBe('starts');
  });

  it('is sooner where few tasks can run at once', () => {
    const big = research([session(0, null), week(30, 84)], { plan: 'max_20x' });
    expect(hoursUntil(outcome(big, { places: 3 }))).toBeLessThan(hoursUntil(outcome(big)) - 12);
  });

  it('is sooner where one task takes more of a session', () => {
    const on = (plan) => hoursUntil(outcome(research([session(0, null), week(30, 84)], { plan }), { places: 100 }));
    expect(on('pro')).toBeLessThan(on('max_20x') - 6);
  });

  it('is that of the account which is due first', () => {
    const accounts = [account('later', [week(10, 120)]), account('sooner', [week(30, 84)]), research([week(90, 84)])];
    expect(outcome(accounts).words).toContain('when sooner would lose');
  });

  it('does not come from a limit that lifts before it', () => {
    expect(outcome(research([session(100, 1), week(30, 84)])).words).toContain('would lose 40%');
    expect(outcome(research([session(100, 1), week(40, 10)])).retryAt).toBe(inHours(1));
  });

  it('leaves a weekend worker the weekend', () => {
    const onSaturday = [session(0, null), week(5, 40)];
    const lastTwoDays = rhythmOf((atMs) => (Math.floor((atMs - NOW) / HOUR_MS + 168_000) % 168 < 40 ? 2.2 : 0.04));
    expect(outcome(research(onSaturday))).toBe('starts');
    expect(outcome(research(onSaturday, { trends: { week: { rhythm: lastTwoDays, surge: null } } }))).not.toBe(
      'starts',
    );
  });
});

it.each([
  ['is on course to use all of its week', research([week(60, 84)])],
  ['has only just begun its week', research([week(2, 166)])],
  ['has no known usage', research(null)],
  ['has no known usage', research([week(null, 10)])],
  ['needs a fresh reading', research(null, { reading: reading(DUE, 0.3) })],
  ['needs a fresh reading', research([week(40, -0.01)])],
  ['resets its week before the work would end', research([week(40, 0.1)])],
  ['has no quota that expires', research([{ ...week(5, 10), id: SPEND_CAP, windowMinutes: 43_200 }])],
  ['is on course to use all of its week', research(DUE, { policy: { ...DEFAULT_POLICY, keepBackPercent: 58 } })],
  ['is held by the owner', research(DUE, { hold: { reason: null } })],
  ['limit lifts', research(DUE, { benches: [benchFor({ resetsAt: inHours(2) }, true, NOW)] })],
])('waits while the account %s', (words, state) => {
  expect(outcome(state).words).toContain(words);
});

it('gives way on an account that other work waits for', () => {
  expect(outcome(research(DUE), { awaited: ['id-research'] }).words).toContain('is wanted by other work first');
});

it('stops once what is booked covers what would expire', () => {
  const nearlyDone = (count) => research([week(90, 2)], { bookings: seats(count, { isSpare: true }), seats: count });
  expect(outcome(nearlyDone(1))).toBe('starts');
  expect(outcome(nearlyDone(6))).not.toBe('starts');
});

it('keeps further from a limit that costs money, even where overage is allowed', () => {
  const policy = { ...DEFAULT_POLICY, allowOverage: true };
  const paying = (used, paidOverage) =>
    research(null, { reading: reading([week(used, 1)], 0, { paidOverage }), policy });
  expect(outcome(paying(95, false), { minutes: 45 })).toBe('starts');
  expect(outcome(paying(95, true), { minutes: 45 })).not.toBe('starts');
  expect(outcome(paying(100, true))).not.toBe('starts');
});

it('opens a week that starts at first use with one task, and no more', () => {
  const idle = [week(0, null)];
  expect(outcome(research(idle))).toBe('starts');
  expect(outcome(research(idle, { bookings: seats(1) }))).not.toBe('starts');
  const unread = [{ model: null, fromMs: NOW - 1000, toMs: NOW }];
  expect(outcome(research(idle, { cost: { ...NOTHING_LEARNED, unread } }))).not.toBe('starts');
});

describe('a session', () => {
  const bySpareWork = (percent) => ({ cost: { ...NOTHING_LEARNED, spareUsed: { session: percent } } });
  const halfUsed = (hoursLeft) => [session(50, hoursLeft), week(40, 10)];

  it('is left more room when someone is using it, or is seated on it', () => {
    expect(outcome(research(halfUsed(4), bySpareWork(50)))).toBe('starts');
    const wait = outcome(research(halfUsed(4)));
    expect(wait.accounts[0].reason).toBe('leaves room in a session that is in use');
    expect(wait.words).toContain('when research can spare more of its session');
    expect(outcome(research(halfUsed(4), { ...bySpareWork(50), seats: 1 }))).not.toBe('starts');
  });

  it("is left as much while other work is busy on the harness's other accounts, and may overflow", () => {
    const beside = (rest, percent = 60) => [research(DUE), account('main', [session(percent, 4), week(90, 84)], rest)];
    expect(outcome(beside({})).accounts.find(({ label }) => label === 'research').reason).toBe(
      'leaves room in its session while other accounts are busy',
    );
    expect(outcome(beside({ bookings: seats(4) }, 0))).not.toBe('starts');
    expect(outcome(beside({}, 10))).toBe('starts');
    expect(outcome(beside(bySpareWork(60)))).toBe('starts');
    expect(outcome(beside({ harness: 'codex' }))).toBe('starts');
  });

  it('is filled further once what work costs has been measured', () => {
    const asGuessed = { kind: 'session', amount: (10 * 2) / 0.14, hours: 10 };
    const nearlyFull = (windows) =>
      research([session(69, 1), week(40, 10)], { cost: { ...bySpareWork(69).cost, windows } });
    expect(outcome(nearlyFull([]), { minutes: 50 })).not.toBe('starts');
    expect(outcome(nearlyFull([asGuessed]), { minutes: 50 })).toBe('starts');
  });

  it('gives that room up as its reset nears', () => {
    expect(outcome(research(halfUsed(1)))).toBe('starts');
  });
});

describe('what spare work has used', () => {
  const run = (isSpare) => ({ model: null, isSpare, fromMs: NOW - HOUR_MS, toMs: NOW });
  const after = (before, now, live, spareUsed = {}) =>
    learnFromReading(
      { ...NOTHING_LEARNED, spareUsed },
      { previous: reading([before], 1), reading: reading([now]), live, harness: 'claude', planWeight: 1 },
    ).spareUsed;

  it('is its share of each rise, until the window resets', () => {
    expect(after(week(10, 9), week(16, 9), [run(true), run(true), run(false)], { week: 1 })).toEqual({ week: 5 });
    expect(after(week(10, 9), week(16, 9), [], { week: 4 })).toEqual({ week: 4 });
    expect(after(week(90, -0.5), week(1, 167), [], { week: 40 })).toEqual({});
  });

  it('teaches what spare work costs, and nothing of other work', () => {
    const ended = learnFromSeat(NOTHING_LEARNED, { ...run(true), minutes: 10 });
    const [previous, now] = [reading([week(10, 9)], 1), reading([week(18, 9)])];
    const cost = learnFromReading(ended, { previous, reading: now, live: [], harness: 'claude', planWeight: 1 });
    const booked = (isSpare) =>
      shown('research', [week(18, 9)], { cost, bookings: seats(1, { minutes: 120, isSpare }) }).usage.windows[0];
    expect([booked(false).bookedPercent, booked(true).bookedPercent]).toEqual([4, 10]);
  });

  it('sets no pace', () => {
    const windows = [week(70, 84)];
    expect(shown('research', windows).runsOutAt).not.toBeNull();
    const cost = { ...NOTHING_LEARNED, spareUsed: { week: 50 } };
    expect(shown('research', windows, { cost })).toMatchObject({
      runsOutAt: null,
      headline: { kind: 'expires', percent: 10 },
      reason: expect.stringContaining('50% used by spare work'),
    });
  });
});
