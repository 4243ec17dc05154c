import { HOUR_MS } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { launchChromium } from './chromium.js';
import { profile, reportingMachine, signedInTab, signInLink, week } from './hub-page.js';
import type { Tab } from './tab.js';

const fleet = new Fleet();
const inHours = (hours) => Date.now() + hours * HOUR_MS;
let browser;
let tab: Tab;
let page;
let hub;
let vm;

const accountNamed = async (wanted) => (await hub.usage()).accounts.find(({ name }) => name === wanted);
const dialog = () => page.getByRole('dialog');
const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.tagName);

/** The next matching write reaches the hub, and its answer never reaches the page. */
function loseAnswerTo(path: string) {
  let isLost = false;
  return page.route(`**${path}`, async (route) => {
    if (isLost || route.request().method() === 'GET') return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

/** Gives the page an answer that the hub would only give much later. */
function amendAnswerTo(path: string, fields) {
  return page.route(`**${path}`, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), ...fields } });
  });
}

beforeAll(async () => {
  hub = (await fleet.addHub({ env: { TZ: 'Asia/Kolkata' } })).client;
  vm = await reportingMachine(fleet.hub, 'vm');
  await vm.client.report({
    info: { version: '0.1.0', platform: 'linux', home: '/home/dev', searched: [], problems: [] },
  });
  browser = await launchChromium();
  tab = await signedInTab(browser, fleet.hub, {
    locale: 'en-US',
    timezoneId: 'America/New_York',
    deviceScaleFactor: 2,
  });
  page = tab.page;
});

beforeEach(async () => {
  const labels = ['work', 'homework', 'cx', 'cx2'];
  await vm.report(...labels.map((label, index) => profile(label, week(10 + index, inHours(84)))));
});

afterEach(async () => {
  await page.unrouteAll();
  await tab.closeDialogs();
  expect(tab.faults.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await fleet.stop();
});

describe('a form', () => {
  it('sends only what was changed in it, and follows the hub in the rest', async () => {
    await hub.changePolicy('work', { allowOverage: true });
    await tab.command('Open Claude work');
    await page.getByLabel('Only for these folders').fill('~/code/shop');
    await hub.changePolicy('work', { allowOverage: false, keepBackPercent: 30 });
    await eventually(async () => expect(await page.getByLabel('Keep back').inputValue()).toBe('30'));
    expect(await page.getByText('Unsaved').count()).toBe(1);

    const sent = page.waitForRequest('**/policy');
    await tab.button('Save').click();
    expect((await sent).postDataJSON()).toEqual({ folders: ['/home/dev/code/shop'] });
    await page.getByText('Unsaved').waitFor({ state: 'detached' });
    await tab.goTo('Accounts');
    await tab.article('Claude work').getByText('Only for /home/dev/code/shop').waitFor();
    await tab.article('Claude work').getByText('Keeps back 30%').waitFor();
    await hub.changePolicy('work', { folders: [], keepBackPercent: 0 });
  });

  it('renames an account, and says when the name is taken', async () => {
    await tab.command('Rename Claude homework');
    await dialog().getByLabel('Name').fill('work');
    await page.keyboard.press('Enter');
    await dialog().getByRole('alert').waitFor();
    await dialog().getByLabel('Name').fill('study');
    await page.keyboard.press('Enter');
    await tab.article('Claude study').waitFor();
    await hub.renameAccount('study', 'homework');
  });

  it('sends only the changed setting, names a refused field by its label, and keeps the focus', async () => {
    await tab.goTo('Settings');
    await page.getByLabel('Hours before reset').fill('2000');
    await hub.changeSettings({ rounds: { everyMinutes: 45 } });
    await eventually(async () => expect(await page.getByLabel('Minutes between rounds').inputValue()).toBe('45'));
    await page.keyboard.press('Enter');
    expect(await page.getByRole('alert').textContent()).toBe('Hours before reset: must be at most 1000.');
    await tab.button('Discard').click();

    const sent = page.waitForRequest((request) => request.method() === 'PATCH');
    await page.getByLabel('Claude Max 20x').fill('3.5');
    await page.keyboard.press('Enter');
    expect((await sent).postDataJSON()).toEqual({ planWeights: { claude: { max_20x: 3.5 } } });
    await page.getByText('Unsaved').waitFor({ state: 'detached' });
    expect(await page.getByLabel('Claude Max 20x').evaluate((input) => input === document.activeElement)).toBe(true);
  });

  it('refuses a role that exists, says at once that one names a wrong account, and keeps the focus', async () => {
    await hub.changeSettings({ roles: { reviewer: { model: 'opus' } } });
    await tab.command('Add a role');
    await page.keyboard.type('reviewer\n');
    await dialog().getByText('There is already a role called reviewer.').waitFor();
    await dialog().getByLabel('Name').fill('constructor');
    await dialog().getByLabel('Harness').selectOption('codex');
    await dialog().getByLabel('Account').fill('work');
    await page.keyboard.press('Enter');
    await page.getByRole('region', { name: 'Roles' }).getByText('Its hires are refused.').waitFor();
    expect(Object.entries((await hub.settings()).roles).sort()).toEqual([
      ['constructor', { harness: 'codex', account: 'work' }],
      ['reviewer', { model: 'opus' }],
    ]);

    await tab.button('Remove: constructor').click();
    await tab.button('Remove the role').click();
    await tab.button('Remove: constructor').waitFor({ state: 'detached' });
    await dialog().waitFor({ state: 'detached' });
    expect(await focused()).not.toBe('BODY');
  });

  it('keeps what was typed and chosen through a change of kind, Escape, and another dialog’s late answer', async () => {
    const { promise: held, resolve: release } = deferred();
    await page.route('**/v1/settings', async (route) => {
      if (route.request().method() === 'PATCH') await held;
      await route.fallback();
    });
    await tab.button('Edit: reviewer').click();
    await dialog().getByLabel('Model').fill('haiku');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');

    await tab.command('New task');
    await page.keyboard.type('Tidy up');
    await dialog().getByLabel('Permission').selectOption('Look only');
    await dialog().getByLabel('Account').fill('work');
    release();
    await page.getByText('haiku · account by rank').waitFor();
    await page.getByRole('radio', { name: 'Command' }).check();
    await page.getByRole('radio', { name: 'Prompt' }).check();
    await page.keyboard.press('Escape');
    await tab.command('New task');
    const values = ['What to do', 'Permission', 'Account'].map((label) => dialog().getByLabel(label).inputValue());
    expect(await Promise.all(values)).toEqual(['Tidy up', 'read-only', 'work']);
    await tab.button('Discard').click();
  });
});

describe('a press', () => {
  it('holds one account when it is a double click', async () => {
    await tab.goTo('Accounts');
    const { x, y } = await tab.button('Hold: Claude work').boundingBox();
    // The page's clock stands still, so the second press is 400 ms after the first however slow this machine is.
    await page.evaluate(() => (performance.now = () => 0));
    await page.mouse.click(x + 20, y + 10);
    await tab.article('Claude work').getByText('Held', { exact: true }).waitFor();
    await page.evaluate(() => (performance.now = () => 400));
    await page.mouse.click(x + 20, y + 10);
    await page.reload();
    await tab.loaded();
    expect((await hub.usage()).accounts.filter(({ held }) => held).map(({ name }) => name)).toEqual(['work']);
  });

  it('takes an exact name in the palette, and finds a page by "go to"', async () => {
    const offered = async (words) => {
      await page.getByRole('combobox').fill(words);
      return page.getByRole('option').allTextContents();
    };
    await page.keyboard.press('Control+k');
    await eventually(async () => expect(await offered('hold cx')).toEqual(['Hold Claude cx']));
    expect(await offered('hold work')).toEqual([]);
    expect(await offered('go to tasks')).toEqual(['Tasks ']);
    await hub.release('work');
  });

  it('leaves a new secret on screen through a second Enter, and says what revoking the hub’s own token does', async () => {
    await tab.goTo('Settings');
    await tab.button('New token').click();
    await page.keyboard.type('wall\n');
    await tab.button('Copy').waitFor();
    await page.keyboard.press('Enter');
    expect(await dialog().last().locator('code').textContent()).toMatch(/^lw_/);
    await tab.closeDialogs();

    await tab.button("Revoke: The hub's own machine").click();
    await dialog().getByText('until you restart the hub').waitFor();
  });
});

describe('what is hard to read', () => {
  it('gives a reset in the reader’s time zone, in the CLI and on the browser’s own 12-hour clock', async () => {
    const resetsAtMs = Math.ceil(inHours(5) / HOUR_MS) * HOUR_MS;
    const timeIn = (timeZone) => new Date(resetsAtMs).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });
    await vm.report(profile('spent', week(100, resetsAtMs)));
    expect((await accountNamed('spent')).reason).toContain(`at ${timeIn('Asia/Kolkata')} UTC+5:30`);

    await tab.goTo('Accounts');
    const inNewYork = new Date(resetsAtMs).toLocaleTimeString('en-US', {
      timeZone: 'America/New_York',
      timeStyle: 'short',
    });
    await tab.article('Claude spent').getByText(`until it resets at ${inNewYork}`).waitFor();
    const shown = await page.getByRole('main').textContent();
    expect(shown).not.toContain('UTC');
    expect(shown).not.toMatch(/\d:\d\d(?!\s[AP]M)/);
    const printed = await fleet.hub.output(['round'], { env: { TZ: 'Asia/Tokyo', COLUMNS: '400' } });
    expect(printed.replace(/\s+/g, ' ')).toContain(`resets at ${timeIn('Asia/Tokyo')}`);
  });

  it('heads an account that is about to run out with that, and with no figure of spare capacity', async () => {
    const { observedAt, windows } = week(10, inHours(84));
    const session = {
      id: 'session',
      usedPercent: 90,
      windowMinutes: 300,
      resetsAt: new Date(inHours(4.5)).toISOString(),
    };
    await vm.report(profile('burst', { observedAt, windows: [session, ...windows] }));
    expect((await accountNamed('burst')).sparePerDay).toBeLessThan(-10);

    await tab.goTo('Accounts');
    await tab
      .article('Claude burst')
      .getByText(/^Runs out in/)
      .waitFor();
    expect(await tab.article('Claude burst').textContent()).not.toMatch(/spare a day|[−-]\d+\.\d\d/);
  });

  it('leaves a machine’s name as it is at the start of a sentence', async () => {
    await hub.changeMachine(vm.id, { draining: true });
    try {
      await tab.goTo('Accounts');
      await tab.article('Claude cx').getByText('vm is draining', { exact: true }).waitFor();
      await tab.command('Open Claude cx2');
      await page.getByRole('definition').getByText('vm is draining', { exact: true }).waitFor();
      await tab.goTo('Round');
      await tab
        .article('Next Claude hire')
        .getByText(/vm is draining/)
        .waitFor();
      expect(await page.getByRole('main').textContent()).not.toContain('Vm');
    } finally {
      await hub.changeMachine(vm.id, { draining: false });
    }
  });

  it('shows a machine as using no more than it has', async () => {
    const cost = { processors: 7, memoryMiB: 4096 };
    const sample = { processors: 8, memoryMiB: 8192, availableMiB: 4096, budget: cost, committed: cost, heldBy: null };
    const show = async (load, capacity) => {
      const machines = (await hub.machines()).machines.map((each) => ({
        ...each,
        load: { ...sample, load },
        capacity,
      }));
      await amendAnswerTo('/v1/machines*', { machines });
      await page.goto(`${fleet.hub.url}/machines`);
      await tab.article('vm').getByText('At once').waitFor();
      return tab.article('vm').locator('.machine-figure > p > :last-child').allTextContents();
    };
    expect(await show(0.5, { atOnce: 4, working: 2, waiting: 0 })).toEqual([
      '4 of 8',
      '4 GiB of 8 GiB',
      '2 working of 4',
    ]);
    expect(await show(1.7, { atOnce: 0, working: 0, waiting: 1 })).toEqual([
      'All 8 busy',
      '4 GiB of 8 GiB',
      '0 working, and no room',
    ]);
    expect(await show(1, { atOnce: 2, working: 3, waiting: 0 })).toEqual([
      '8 of 8',
      '4 GiB of 8 GiB',
      '3 working, and no room',
    ]);
  });

  it('draws a chart’s labels at full size at a pixel ratio of 2', async () => {
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.fontSizes = new Set();
      CanvasRenderingContext2D.prototype.fillText = function (...args) {
        window.fontSizes.add(parseFloat(this.font));
        fillText.apply(this, args);
      };
    });
    await tab.command('Open Claude cx2');
    await page.waitForFunction(() => window.fontSizes.size > 0);
    expect(await page.evaluate(() => [...window.fontSizes])).toEqual([24]);
  });

  it('hides a webhook’s password', async () => {
    await hub.createWebhook({ url: `http://me:hunter2@${new URL(fleet.hub.url).host}/hook` });
    await tab.goTo('Settings');
    await page.getByText('http://me:***@').waitFor();
    expect(await page.content()).not.toContain('hunter2');
  });

  it('lists tokens and webhooks newest first', async () => {
    const names = ['sorted-b', 'sorted-e', 'sorted-a', 'sorted-d', 'sorted-c'];
    for (const name of names) {
      await hub.createToken({ kind: 'reader', name });
      await hub.createWebhook({ url: `${fleet.hub.url}/${name}` });
    }
    await tab.goTo('Settings');
    await page.reload();
    await tab.loaded();
    for (const name of ['Tokens', 'Webhooks']) {
      const listed = await page.getByRole('region', { name }).textContent();
      expect(listed.match(/sorted-./g)).toEqual(names.toReversed());
    }
  });
});

describe('what time has changed', () => {
  it('takes the join command away when its key expires, and offers a new one', async () => {
    await amendAnswerTo('/v1/join-keys', { expiresAt: new Date(Date.now() + 2000).toISOString() });
    await tab.command('Link a machine');
    await dialog().getByText('That key has expired.').waitFor();
    expect(await page.getByText(/^leeway join /).count()).toBe(0);

    await page.unrouteAll();
    await tab.button('Make a new key').click();
    await page.getByText(/^leeway join /).waitFor();
  });

  it('shows a webhook’s latest delivery without a reload', async () => {
    const { id, url } = await hub.createWebhook({ url: `${fleet.hub.url}/refuses` });
    await tab.goTo('Settings');
    const row = page.getByRole('listitem').filter({ hasText: url });
    await row.getByText('nothing delivered yet').waitFor();
    const { lastError } = await hub.testWebhook(id);
    expect(await row.getByText('Failed:').textContent()).toBe(`Failed: ${lastError}`);
  });
});

describe('what a page leaves out', () => {
  const waiting = () => ({ cwd: fleet.workFolder, command: ['true'], notBefore: new Date(inHours(1)).toISOString() });

  beforeAll(() => fleet.addMachine('laptop'));

  it('links to the rest of the tasks that Round does not list', async () => {
    const parts = ['One', 'Two', 'Three', 'Four'].map((title) => ({ title, ...waiting() }));
    const { tasks } = await hub.submitBatch({ parts });
    await tab.goTo('Round');
    await page.getByRole('link', { name: 'See all 4' }).click();
    await page.getByRole('heading', { level: 1, name: 'Tasks' }).waitFor();
    await page.getByRole('link', { name: 'Four', exact: true }).waitFor();
    expect(page.url()).toContain('view=waiting');
    for (const { id } of tasks) await hub.stopTask(id);
  });

  it('tells a deleted log from an empty one', async () => {
    const { id } = await hub.submitTask(waiting());
    await hub.stopTask(id);
    await page.goto(`${fleet.hub.url}/tasks/${id}`);
    await page.getByText('No output.').waitFor();

    await amendAnswerTo(`/v1/tasks/${id}/log*`, { deleted: true });
    await page.reload();
    await page.getByText('This log was deleted').waitFor();
    expect(await page.getByText('No output').count()).toBe(0);
  });
});

describe('a lost answer', () => {
  it('makes one token, and shows its secret', async () => {
    await loseAnswerTo('/v1/tokens');
    await tab.command('New token');
    await page.keyboard.type('phone\n\n');
    const token = await dialog().locator('code').textContent();
    expect((await fleet.hub.clientFor(token).whoAmI()).name).toBe('phone');
    expect((await hub.tokens()).tokens.filter(({ name }) => name === 'phone')).toHaveLength(1);
  });

  it('makes one webhook when the person stops trying and then tries again', async () => {
    const url = `${fleet.hub.url}/twice`;
    await page.route('**/v1/webhooks', async (route) => {
      if (route.request().method() === 'GET') return route.fallback();
      await route.fetch();
      await route.abort();
    });
    await tab.command('Add a webhook');
    await page.keyboard.type(`${url}\n`);
    await dialog().getByRole('button', { name: 'Stop trying' }).click();
    await dialog().getByText('it is not known whether this was done').waitFor();
    await page.unrouteAll();
    await tab.button('Add').click();
    await tab.button('Copy').waitFor();
    expect((await hub.webhooks()).webhooks.filter((webhook) => webhook.url === url)).toHaveLength(1);
  });

  it('stops saying Live when the hub freezes, and says when a save has gone through', async () => {
    await tab.goTo('Settings');
    await page.getByLabel('Logs').fill('9');
    fleet.hub.process.child.kill('SIGSTOP');
    try {
      await page.keyboard.press('Enter');
      await page.getByText('Offline', { exact: true }).waitFor();
      await page.getByRole('region', { name: 'Retention' }).getByText('not known whether your change').waitFor();
    } finally {
      fleet.hub.process.child.kill('SIGCONT');
    }
    await tab.notice('The hub has answered: your change was made').waitFor();
    await page.getByText('Live', { exact: true }).waitFor();
    expect(await page.getByText('cannot be reached').count()).toBe(0);
    expect((await hub.settings()).retention.logDays).toBe(9);
  });

  it('revokes the token that a second link replaces, and one that signs out while the hub is down', async () => {
    const savedToken = () => page.evaluate(() => localStorage.getItem('leeway.token'));
    const isRevoked = (token) =>
      eventually(() => expect(fleet.hub.clientFor(token).whoAmI()).rejects.toMatchObject({ problem: { status: 401 } }));
    const first = await savedToken();
    await page.goto(await signInLink(fleet.hub));
    await isRevoked(first);
    await tab.loaded();

    const second = await savedToken();
    await fleet.hub.kill();
    await tab.command('Sign out');
    await tab.notice('has not revoked it yet').waitFor();
    await fleet.hub.start();
    await tab.notice('has not revoked it yet').waitFor({ state: 'detached' });
    await isRevoked(second);
  });
});

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}
