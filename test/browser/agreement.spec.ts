import { accountHeadline, HARNESS_NAMES, HARNESSES, HOUR_MS } from '@leeway/protocol';
import { Fleet } from '../support/fleet.js';
import { launchChromium } from './chromium.js';
import { profile, reportingMachine, signedInTab, week } from './hub-page.js';
import type { Tab } from './tab.js';

const fleet = new Fleet();
const inHours = (hours) => Date.now() + hours * HOUR_MS;
let browser;
let tab: Tab;
let hub;
let fleets = 0;

interface Awkward {
  /** By name: percent used, hours to the reset, and hours since it was read. A name that starts with `cx` is Codex's. */
  weeks: Record<string, number[]>;
  change?: (idOf: Record<string, string>, machineId: string) => Promise<unknown>;
  next: string[];
}

const TWO = { one: [10, 84], two: [20, 84] };
const FLEETS: Record<string, Awkward> = {
  'rank 1 is fenced': { weeks: TWO, change: ({ one }) => hub.changePolicy(one, { folders: ['/srv'] }), next: ['two'] },
  'rank 1 is kept back': {
    weeks: TWO,
    change: ({ one }) => hub.changePolicy(one, { keepBackPercent: 90 }),
    next: ['two'],
  },
  'rank 1 is booked': {
    weeks: { one: [10, 84], two: [10.5, 84] },
    change: ({ one }) => hub.hire({ account: one, minutes: 240 }),
    next: ['two'],
  },
  'the default names rank 2': {
    weeks: TWO,
    change: ({ two }) => hub.changeSettings({ fleet: { default: { account: two } } }),
    next: ['two'],
  },
  'the default is mistyped': {
    weeks: TWO,
    change: () => hub.changeSettings({ fleet: { default: { account: 'tow' } } }),
    next: [],
  },
  'the machine drains': { weeks: TWO, change: (_, id) => hub.changeMachine(id, { draining: true }), next: [] },
  'one is used up, and one has reset unread': { weeks: { spent: [100, 60], cxreset: [100, -1, 2] }, next: ['cxreset'] },
  'the only reading is old and high': { weeks: { cxold: [60, 100, 20] }, next: ['cxold'] },
};

beforeAll(async () => {
  hub = (await fleet.addHub()).client;
  browser = await launchChromium();
  tab = await signedInTab(browser, fleet.hub);
});

afterAll(async () => {
  await browser?.close();
  await fleet.stop();
});

/** The three are asked one after another, and a countdown moves meanwhile. */
const steady = (words: string) => words.toLowerCase().replace(/in [\d.]+ (h|days)/g, 'in a while');

it.each(Object.entries(FLEETS))(
  'gives one next hire and one headline everywhere when %s',
  async (_, { weeks, change, next }) => {
    const suffix = ++fleets;
    const machine = await reportingMachine(fleet.hub, `vm${suffix}`);
    await machine.report(
      ...Object.entries(weeks).map(([name, [used, hours, age = 0]]) =>
        profile(name + suffix, week(used, inHours(hours), inHours(-age)), name.startsWith('cx') ? 'codex' : 'claude'),
      ),
    );
    await change?.(Object.fromEntries(Object.keys(weeks).map((name) => [name, name + suffix])), machine.id);

    try {
      const { accounts } = await hub.usage();
      const [printed] = await Promise.all([fleet.hub.output(['usage']), tab.page.goto(`${fleet.hub.url}/accounts`)]);
      const wanted = next.map((name) => name + suffix);
      expect(accounts.filter(({ nextHire }) => nextHire).map(({ name }) => name)).toEqual(wanted);
      expect([...printed.matchAll(/^Next \w+ hire: (?!none)(\w+)/gm)].map(([, name]) => name)).toEqual(wanted);

      for (const account of accounts) {
        const { harness, name, nextHire } = account;
        const words = steady(accountHeadline(account, Date.now()));
        const row = tab.article(`${HARNESSES[harness].title} ${name}`);
        expect(steady(await row.textContent())).toContain(words);
        expect(await row.getByText('Next hire').count()).toBe(Number(nextHire));
        expect(steady(new RegExp(`^ ?[\\d-] +${name} .*(\n.*)?`, 'm').exec(printed)[0])).toContain(words);
      }

      const hires = await Promise.allSettled(HARNESS_NAMES.map((harness) => hub.hire({ harness })));
      expect(hires.flatMap(({ value }) => value?.accountChoice.accountName ?? [])).toEqual(wanted);
      expect(tab.faults).toEqual([]);
    } finally {
      await hub.removeMachine(machine.id);
      await hub.changeSettings({ fleet: null });
    }
  },
);
