import { DEFAULT_SETTINGS, HOUR_MS } from '@leeway/protocol';
import { account, inHours, NOW, ranked, reading, seats, session, shown, week } from './accounts.fixture.js';
import { localUsage } from './profiles.js';
import { usageOf } from './usage.js';
import { isSameReset } from './windows.js';

const order = (...accounts) => ranked(...accounts).map(({ label, rank }) => `${label} ${rank}`);

describe('spare capacity', () => {
  it.each([
    ['claude', 'max_20x', [week(84, 113.7146)], -1.3504],
    ['claude', 'max_5x', [week(1, 103.698)], 0.2254],
    ['claude', 'max_5x', [week(70, 144)], -0.65],
    ['claude', 'max_5x', [week(70, 24)], 0.1833],
    ['claude', 'max_20x', [session(30, 4), week(1, 100)], -12],
    ['codex', 'pro', [week(18, 162.7935), week(94, 20, 'gpt-reserve')], 0.7253],
  ])('of %s %s with %j is %d a day', (harness, plan, windows, spare) => {
    const { sparePerDay, spareAfterBookings } = shown('work', windows, { harness, plan });
    expect(sparePerDay).toBeCloseTo(spare, 4);
    expect(spareAfterBookings).toBe(sparePerDay);
  });

  it('comes with every number behind it, and the time of a run-out', () => {
    const { reason, runsOutAt } = shown('work', [week(84, 113.7146)], { plan: 'max_20x' });
    expect(reason).toBe(
      '-1.35 spare a day (max_20x, weight 4): week 84% used, resets in 4.7 days, using 37.1% a day, on pace to run out in 10.3 h',
    );
    expect((Date.parse(runsOutAt) - NOW) / HOUR_MS).toBeCloseTo(10.3, 1);
  });

  it('names the binding window', () => {
    expect(shown('work', [week(1, 100), session(30, 4)]).reason).toMatch(/: session 30% used, resets in 4 h/);
  });

  it('counts no pace before 5% of the window has run, and names a model window without ranking on it', () => {
    const { reason, runsOutAt } = shown('work', [week(18, 162.7935), week(94, 20, 'gpt-reserve')]);
    expect(reason).toMatch(/too early to tell.*gpt-reserve week 94% used.*that model only/);
    expect(runsOutAt).toBeNull();
    expect(shown('work', [week(18, 159.5)]).usage.windows[0].pace.percentPerDay).toBeCloseTo(50.8, 1);
  });

  it.each([
    [null, /plan unreported, so weight 1/],
    ['mystery', /mystery has no known weight, so weight 1/],
    ['constructor', /constructor has no known weight/],
  ])('weighs the plan %s as 1, and says so', (plan, reason) => {
    expect(shown('work', [week(10, 84)], { plan })).toMatchObject({
      planWeight: 1,
      reason: expect.stringMatching(reason),
    });
  });

  it('takes a window for what its length says, not its id', () => {
    expect(shown('work', [{ ...week(10, 84), id: 'session' }]).reason).toMatch(/: week 10% used/);
  });
});

describe('a window', () => {
  it.each([
    ['has no reset time', reading([week(0, null)])],
    ['slides forward on each read', reading([week(0, 168 - 24 + 0.01)], 24)],
  ])('that %s has not started', (_, measured) => {
    const { sparePerDay, usage } = shown('work', null, { reading: measured });
    expect(sparePerDay).toBeCloseTo(1 / 7);
    expect(usage.windows).toMatchObject([{ state: 'not-started', pace: { percentPerDay: null } }]);
  });

  it('whose reset has passed is assumed fresh', () => {
    expect(shown('work', null, { reading: reading([week(100, -1)], 2, { blocked: true }) })).toMatchObject({
      eligible: true,
      headroom: 1,
      reason: expect.stringContaining('assumed fresh'),
      usage: { windows: [{ state: 'assumed', usedPercent: 0 }] },
    });
  });

  it('has the same reset across a minute boundary, but not an hour on', () => {
    const at = (time) => Date.parse(`2027-01-09T${time}Z`);
    expect(isSameReset(at('03:59:59.600'), at('04:00:29'))).toBe(true);
    expect(isSameReset(at('04:00:00'), at('05:00:00'))).toBe(false);
  });
});

describe('rank', () => {
  it.each([
    [
      'a full week',
      { reading: reading([week(100, 30)]) },
      'week is 100% used, until it resets on Tue Jan 05 at 15:00 UTC',
    ],
    ['a full session', { reading: reading([session(104, 2)]) }, 'session is 104% used, until it resets at 11:00 UTC'],
    [
      "the vendor's block",
      { reading: reading([session(5, 4), week(80, 3)], 0, { blocked: true }) },
      'blocked by the vendor until its week resets at 12:00 UTC',
    ],
    ['a hold', { hold: { reason: 'mine\ntoday.' } }, 'held by the owner: mine today'],
    ['unfinished setup', { usable: false, trouble: 'Finish its setup' }, 'not usable: Finish its setup'],
  ])('is lost to %s', (_, state, reason) => {
    expect(shown('work', [week(10, 84)], state)).toMatchObject({ eligible: false, rank: null, reason });
  });

  it('puts unknown usage after every reading, and never shows it as 0%', () => {
    const unknown = [account('a', null), account('b', []), account('c', [week(null, 84), session(0, 2)])];
    expect(order(...unknown, account('dire', [week(99, 150)]))).toEqual(['dire 1', 'a 2', 'b 3', 'c 4']);
    for (const each of ranked(...unknown)) expect(each).toMatchObject({ sparePerDay: null, headroom: null });
  });

  it('is counted within each harness', () => {
    const codex = account('codex', [week(1, 10)], { harness: 'codex', plan: 'pro' });
    expect(order(codex, account('claude', [week(90, 100)]))).toEqual(['claude 1', 'codex 1']);
  });

  it('follows spare capacity after bookings, which leave sparePerDay alone', () => {
    const booked = account('booked', [week(10, 84)], { bookings: seats(2) });
    const [first, second] = ranked(booked, account('free', [week(12, 84)]));
    expect(first.label).toBe('free');
    expect(second.sparePerDay).toBe(shown('booked', [week(10, 84)]).sparePerDay);
    expect(second.reason).toContain('+0.21 after 3% of the week booked by 2 seats');
  });

  it('keeps an old reading with its true age, and says that it is stale', () => {
    expect(
      shown('work', null, { reading: reading([week(10, 84)], 3), trouble: 'The last read timed out.' }),
    ).toMatchObject({
      usage: { ageSeconds: 3 * 3600, stale: true },
      reason: expect.stringMatching(/; stale: read 3 h ago; The last read timed out$/),
    });
  });
});

describe('recommendations', () => {
  const codex = account('gpt', [week(10, 84)], { harness: 'codex' });
  const recommended = (accounts, fleet = {}) =>
    usageOf(accounts, { ...DEFAULT_SETTINGS, fleet: { ...DEFAULT_SETTINGS.fleet, ...fleet } }, NOW).recommendations;

  it('start with the harness that a plain hire would take, and say why one has nothing', () => {
    expect(recommended([account('spent', [week(100, 5)]), codex])).toMatchObject([
      { harness: 'codex', account: 'gpt' },
      {
        harness: 'claude',
        account: null,
        reason: expect.stringContaining("Starts when spent's week resets at 14:00 UTC"),
      },
    ]);
  });

  it('follow the fleet default, as the next hire would', () => {
    const accounts = [account('best', [week(1, 84)]), account('usual', [week(30, 84)]), codex];
    expect(recommended(accounts, { default: { account: 'usual' } })).toMatchObject([
      { account: 'usual' },
      { account: 'gpt' },
    ]);
  });
});

it("ranks one machine's profiles with no hub, one row for each account", () => {
  const profile = (label, identity, usage) => ({
    harness: 'claude',
    label,
    identity,
    email: null,
    plan: null,
    usable: true,
    usage,
  });
  const profiles = [
    profile('work', 'org:a', reading([week(10, 84)], 2)),
    profile('work-too', 'org:a', reading([week(30, 84)], 1)),
    profile('nameless', null, null),
  ];
  expect(localUsage(profiles, { machine: 'desk', nowMs: NOW }).accounts).toMatchObject([
    { label: 'work', machines: ['desk'], usage: { observedAt: inHours(-1) } },
    { label: 'nameless', rank: 2 },
  ]);
});
