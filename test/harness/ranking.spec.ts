import type { Account } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { hoursFromNow, startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';

const fleet = new Fleet();
let vendors: Vendors;
let laptop: FleetMachine;

const summary = (accounts: Account[]) =>
  accounts.map(({ harness, rank, label, plan, machines }) => [harness, rank, label, plan, machines.toSorted()]);

beforeAll(async () => {
  vendors = await startVendors();
  const account = (harness: 'claude' | 'codex', name: string, plan: string, weekPercent: number, hours: number) =>
    vendors.account(harness, name, { plan, weekPercent, weekResetsAt: hoursFromNow(hours), sessionPercent: 0 });
  // By headroom alone `side` would come first, and by plan alone `work`.
  const work = account('claude', 'work', 'max_20x', 84, 113.7);
  const home = account('claude', 'home', 'max_5x', 30, 24);
  const side = account('claude', 'side', 'pro', 1, 103.7);
  const codex = account('codex', 'team', 'pro', 18, 162.8);

  await fleet.addHub();
  laptop = await addRealMachine(fleet, vendors, 'laptop', [
    ['work', work],
    ['default', home],
  ]);
  await addRealMachine(fleet, vendors, 'desktop', [
    ['work', work],
    ['side', side],
    ['team', codex],
  ]);
});
afterAll(async () => {
  await fleet.stop();
  vendors.stop();
});

const RANKING = [
  ['claude', 1, 'default', 'max_5x', ['laptop']],
  ['claude', 2, 'side', 'pro', ['desktop']],
  ['claude', 3, 'work', 'max_20x', ['desktop', 'laptop']],
  ['codex', 1, 'team', 'pro', ['desktop']],
];

it('ranks four accounts on two machines, one of them on both, the same over REST and in the CLI', async () => {
  const { accounts } = await fleet.hub.client.workerAccounts();

  expect(summary(accounts)).toEqual(RANKING);
  expect(accounts.map(({ sparePerDay }) => sparePerDay)).toEqual(
    [0.65, 0.045, -1.35, 0.725].map((spare) => expect.closeTo(spare, 1)),
  );
  expect(summary((await laptop.json(['usage'])).accounts)).toEqual(RANKING);
  expect(await laptop.output(['usage'])).toMatch(/home.*side.*work.*team/s);
  expect(vendors.model.requests).toEqual([]);
});

it('ranks one machine without the hub', async () => {
  const { accounts } = await laptop.json(['usage', '--local']);

  expect(accounts.map(({ label, rank }: Account) => [rank, label])).toEqual([
    [1, 'default'],
    [2, 'work'],
  ]);
});

it('launches the real CLI on the default profile as the account it hired', async () => {
  const status = await laptop.output(['launch', 'claude', '--', 'auth', 'status']);

  expect(status).toContain('"email": "home@example.test"');
});

it('ranks a profile that is signed in later, without a restart', async () => {
  vendors.signIn(laptop.folder, 'late', vendors.account('codex', 'late'));

  await eventually(async () => {
    const { accounts } = await fleet.hub.client.workerAccounts();
    expect(summary(accounts)).toContainEqual(['codex', 2, 'late', 'plus', ['laptop']]);
  });
});
