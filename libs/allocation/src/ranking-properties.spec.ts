import { DEFAULT_SETTINGS, usageSchema } from '@leeway/protocol';
import fc from 'fast-check';
import { account, NOW, ranked, reading, seats, session, week } from './accounts.fixture.js';
import { usageOf } from './usage.js';

const percent = fc.option(fc.oneof(fc.constantFrom(0, 50, 100), fc.double({ min: 0, max: 130, noNaN: true })), {
  freq: 10,
});
const hoursToReset = (length) =>
  fc.option(fc.oneof(fc.constantFrom(0, 1e-6, length), fc.double({ min: -length, max: 2 * length, noNaN: true })));
const maybe = (build, length, ...rest) =>
  fc.array(
    fc.tuple(percent, hoursToReset(length)).map((numbers) => build(...numbers, ...rest)),
    { maxLength: 1 },
  );

const anyAccount = fc.record({
  label: fc.constantFrom('work', 'home', 'Ünï'),
  harness: fc.constantFrom('claude', 'codex'),
  plan: fc.constantFrom('pro', 'max_20x', 'plus', 'mystery', null),
  hold: fc.constantFrom(null, null, null, { reason: null }),
  bookings: fc.nat(3).map((count) => seats(count)),
  reading: fc.option(
    fc
      .tuple(maybe(session, 5), maybe(week, 168), fc.nat(200), fc.constantFrom(false, false, true))
      .map(([short, long, hoursAgo, blocked]) => reading([...short, ...long], hoursAgo, { blocked })),
  ),
});
const fleets = fc
  .array(anyAccount, { maxLength: 8 })
  .map((states) => states.map((state, index) => account(String(index), null, state)));

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 20270104, numRuns: 300 });
const eligible = (accounts, harness) => ranked(...accounts).filter((each) => each.eligible && each.harness === harness);

it('gives the same answer whatever the order of the accounts', () => {
  const shuffled = fleets.chain((fleet) =>
    fc.tuple(fc.constant(fleet), fc.shuffledSubarray(fleet, { minLength: fleet.length })),
  );
  holds(shuffled, ([one, other]) => {
    expect(usageOf(other, DEFAULT_SETTINGS, NOW)).toEqual(usageOf(one, DEFAULT_SETTINGS, NOW));
  });
});

it('ranks from 1 without gaps, with unknown usage last', () => {
  holds(fleets, (fleet) => {
    const accounts = eligible(fleet, 'claude');
    const isUnknown = accounts.map(({ sparePerDay }) => sparePerDay === null);
    expect(accounts.map(({ rank }) => rank)).toEqual(accounts.map((_, index) => index + 1));
    expect(isUnknown).toEqual(isUnknown.toSorted());
  });
});

it('follows sparePerDay exactly while nothing is booked', () => {
  holds(fleets, (fleet) => {
    const unbooked = fleet.map((state) => ({ ...state, bookings: [] }));
    const spares = eligible(unbooked, 'codex').flatMap(({ sparePerDay }) => sparePerDay ?? []);
    expect(spares).toEqual(spares.toSorted((a, b) => b - a));
  });
});

it('never lets a model window change a rank', () => {
  const ranks = (fleet) => ranked(...fleet).map(({ id, rank, sparePerDay }) => ({ id, rank, sparePerDay }));
  holds(fleets, fc.array(maybe(week, 168, 'opus'), { minLength: 8 }), (fleet, scoped) => {
    const withScoped = fleet.map(({ reading, ...state }, index) => ({
      ...state,
      reading: reading && { ...reading, windows: [...scoped[index], ...reading.windows] },
    }));
    expect(ranks(withScoped)).toEqual(ranks(fleet));
  });
});

it('shows no NaN or Infinity, in a number or in a reason', () => {
  holds(fleets, (fleet) => {
    const usage = usageOf(fleet, DEFAULT_SETTINGS, NOW);
    expect(usageSchema.safeParse(usage).error).toBeUndefined();
    expect(JSON.stringify(usage)).not.toMatch(/NaN|Infinity|undefined|\\n/);
  });
});
