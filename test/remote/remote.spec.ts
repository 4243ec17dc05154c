import { firefox } from 'playwright-core';
import which from 'which';
import { chromiumPath, launchChromium } from '../browser/chromium.js';
import { addShopMachine, fixPrompt, MARKUP } from '../browser/night.js';
import { Tab } from '../browser/tab.js';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { NEAR_ADDRESS, secondNetwork } from './second-network.js';

const fleet = new Fleet();
let network;
let hub;

const BROWSERS = {
  'Chromium, from a second network namespace': () => launchChromium(network.wrap(chromiumPath(), fleet.folder)),
  // It is driven through a loopback port, so it stays in this namespace.
  Firefox: () => firefox.launch({ channel: 'moz-firefox', executablePath: which.sync('firefox-esr') }),
};

beforeAll(async () => {
  network = await secondNetwork();
  hub = (await fleet.addHub({ args: ['--host', '0.0.0.0'] })).client;
  await addShopMachine(fleet);
});

afterAll(async () => {
  network?.close();
  await fleet.stop();
});

it.each(Object.entries(BROWSERS))('takes a night from submission to reply over TLS, in %s', async (name, launch) => {
  const browser = await launch();
  try {
    const link = `https://${NEAR_ADDRESS}:${new URL(fleet.hub.url).port}/#key=${(await hub.createSignInKey()).key}`;
    // The hub's certificate is its own, which a person accepts once.
    const tab = await Tab.open(browser, link, { ignoreHTTPSErrors: true });
    const { page } = tab;
    const region = (title) => page.getByRole('region', { name: title, exact: true });
    // Key by key: in Firefox, the driver's `fill` does not reach React.
    const type = async (label, text) => {
      await page.getByLabel(label).press('Control+a');
      await page.keyboard.type(text);
    };
    await page.getByText('Live', { exact: true }).waitFor();

    await tab.command('New task');
    await type('What to do', fixPrompt());
    await type('Title', name);
    await page.getByLabel('Give it its own git worktree').check();
    await tab.button('Submit').click();
    await region('Result').getByRole('heading', { name: 'Fixed' }).waitFor();
    expect(await region('Changes').locator('ins').textContent()).toBe(MARKUP);

    await tab.button(`Reply: ${name}`).click();
    await type('What to do next', 'Also add a test');
    await tab.button('Send').click();
    await region('Changes').getByText('page.test').waitFor();
    await tab.goTo('Round');
    await region('Came back').getByText('2 files, +2 −1').first().waitFor();

    await tab.goTo('Accounts');
    await tab.button('Hold: Claude work').click();
    await tab.article('Claude work').getByText('Held', { exact: true }).waitFor();
    await hub.release('work');
    await tab.article('Claude work').getByText('Next hire').waitFor();

    await tab.goTo('Settings');
    await type('Logs', `${name.length}`);
    await page.keyboard.press('Enter');
    await eventually(async () => expect((await hub.settings()).retention.logDays).toBe(name.length));
    await tab.button('Sign out').click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect(tab.faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
