import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { Fleet } from '../support/fleet.js';
import { launchChromium } from './chromium.js';
import { Tab } from './tab.js';

const fleet = new Fleet();
let demo;
let hub: HubClient;
let browser;
let tab: Tab;

beforeAll(async () => {
  demo = fleet.addHome('visitor').spawn(['demo', '--json']);
  const started = JSON.parse((await demo.says(/^\{.*\}$/m))[0]);
  hub = new HubClient(nodeTransport(started));
  browser = await launchChromium();
  tab = await Tab.open(browser, started.console);
});

afterAll(async () => {
  await browser?.close();
  await demo?.kill('SIGTERM');
  await fleet.stop();
});

it('signs in by the demo’s link, and says that the fleet is simulated', async () => {
  await tab.page.getByRole('article', { name: 'Next Claude hire' }).waitFor();
  expect(await tab.page.getByRole('banner').textContent()).toContain('Simulated');
});

it('shows the week ahead of every account, and which machine is behind the hub', async () => {
  await tab.goTo('Accounts');
  const rows = tab.page.getByRole('region', { name: 'The week ahead' }).getByRole('listitem');
  expect(await rows.count()).toBe(6);
  expect(await rows.filter({ hasText: 'Claude work' }).locator('[data-part=empty]').count()).toBe(1);
  expect(await rows.filter({ hasText: 'Codex team' }).textContent()).toMatch(/will expire unused.*spare work from/);

  await tab.goTo('Machines');
  const behind = tab.page.getByRole('article').filter({ hasText: 'Behind the hub' });
  expect(await behind.getByRole('heading').allTextContents()).toEqual(['attic']);
});

const SCREENS: Record<string, () => Promise<unknown>> = {
  Round: () => tab.goTo('Round'),
  Accounts: () => tab.goTo('Accounts'),
  'an account': async () => {
    const [{ name }] = (await hub.workerAccounts()).accounts;
    await tab.page.getByRole('link', { name, exact: true }).first().click();
    await tab.page.locator('canvas').waitFor();
  },
  Tasks: () => tab.goTo('Tasks'),
  'the line, with a selection': async () => {
    await tab.page.getByRole('radio', { name: 'Waiting' }).check();
    await tab.page.getByRole('list', { name: 'The line' }).getByRole('checkbox').first().check();
  },
  'a task': async () => {
    await tab.command('Open Round totals to the penny');
    await tab.page.getByRole('region', { name: 'Result' }).getByRole('table').waitFor();
    await tab.page.getByRole('region', { name: 'Changes' }).getByText('src/basket.js').waitFor();
    await tab.loaded();
  },
  Machines: () => tab.goTo('Machines'),
  'the link dialog': () => tab.command('Link a machine').then(() => tab.button('Copy').waitFor()),
  Settings: () => tab.goTo('Settings'),
  'the task dialog': () => tab.command('New task').then(() => tab.button('Submit').waitFor()),
  'the palette': () => tab.button('Search').click(),
};

it.each([
  ['light', 1440],
  ['dark', 1440],
  ['light', 375],
] as const)('is accessible and fits the screen everywhere, in the %s theme at %i px', async (colorScheme, width) => {
  await tab.page.emulateMedia({ colorScheme });
  await tab.page.setViewportSize({ width, height: 900 });
  await tab.page.locator(`html[data-theme=${colorScheme}]`).waitFor();
  const faults = [];
  for (const [name, show] of Object.entries(SCREENS)) {
    await show();
    faults.push(...(await tab.accessibilityFaults()).map((fault) => `${name}: ${fault}`));
    if (await tab.scrollsSideways()) faults.push(`${name}: scrolls sideways`);
    await tab.page.keyboard.press('Escape');
  }
  expect([...faults, ...tab.faults]).toEqual([]);
});
