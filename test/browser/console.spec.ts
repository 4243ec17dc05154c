import { HOUR_MS } from '@leeway/protocol';
import { simulatedWindow } from '@leeway/simulation';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { launchChromium } from './chromium.js';
import { profile, reportingMachine, signInLink, week } from './hub-page.js';
import { MARKUP } from './night.js';
import { Tab } from './tab.js';

const fleet = new Fleet();
let browser;
let tab: Tab;
let page;
let hub;
let link: string;

const newLink = () => signInLink(fleet.hub);
const notice = (text) => tab.notice(text);
const article = (name) => tab.article(name);

async function reporterOf(label: string) {
  const { report } = await reportingMachine(fleet.hub, `${label}-host`);
  return (usage) => report(profile(label, usage, 'codex'));
}

beforeAll(async () => {
  hub = (await fleet.addHub()).client;
  browser = await launchChromium();
  link = await newLink();
  tab = await Tab.open(browser, link);
  page = tab.page;
});

afterEach(() => expect(tab.faults.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await fleet.stop();
});

describe('signing in', () => {
  it('takes the key out of the address, and stays signed in', async () => {
    await page.getByRole('heading', { name: 'Round' }).waitFor();
    expect(page.url()).toBe(`${fleet.hub.url}/`);

    await page.reload();
    await page.getByText('Live', { exact: true }).waitFor();
    const token = await page.evaluate(() => localStorage.getItem('leeway.token'));
    const { stdout, stderr } = fleet.hub.process;
    expect(token).not.toBe(fleet.hub.credentials.token);
    expect(stdout + stderr).not.toContain(token);
  });

  it('refuses a used link, then takes a reader token for a read-only console until it is revoked', async () => {
    const other = await Tab.open(browser, link);
    await other.page.getByRole('alert').waitFor();
    expect(await other.accessibilityFaults()).toEqual([]);

    const reader = await hub.createToken({ kind: 'reader', name: 'phone' });
    await other.page.getByLabel('Or paste a token').fill(` ${reader.token} `);
    await other.button('Sign in').click();
    await other.page.getByText('Read-only').waitFor();
    await other.goTo('Settings');
    expect(await other.page.getByRole('main').getByRole('button').allTextContents()).toEqual(['Sign out']);

    await hub.revokeToken(reader.id);
    await other.page.getByText('expired or was revoked').waitFor();
    await other.page.close();
  });

  it('revokes its own token on signing out', async () => {
    const other = await Tab.open(browser, await newLink());
    await other.loaded();
    const token = await other.page.evaluate(() => localStorage.getItem('leeway.token'));
    await other.command('Sign out');
    await other.page.getByRole('heading', { name: 'Sign in' }).waitFor();
    await expect(fleet.hub.clientFor(token).whoAmI()).rejects.toMatchObject({ problem: { status: 401 } });
    await other.page.close();
  });
});

describe('a new hub', () => {
  it.each([
    ['Accounts', 'claude auth login'],
    ['Tasks', 'leeway run'],
    ['Machines', 'Link a machine, and'],
  ])('teaches the next step on %s', async (title, step) => {
    await tab.goTo(title);
    expect(await page.getByRole('main').textContent()).toContain(step);
  });

  it('says that a task would wait, with no machine to take it', async () => {
    await tab.command('New task');
    await page.keyboard.type('Tidy up');
    await page.getByLabel('Folder or project').fill(fleet.workFolder);
    await tab.button('Where would it go?').click();
    await page
      .getByRole('dialog')
      .getByText(/No machine/)
      .waitFor();
    expect(await page.getByRole('dialog').textContent()).toContain('It would wait.');
    await tab.button('Discard').click();
    await tab.closeDialogs();
  });

  it('gives a join command that works as shown', async () => {
    await tab.button('Link a machine').click();
    const [, ...args] = (await page.getByText(/^leeway join /).textContent()).split(' ');
    await fleet.addHome('spare').output([...args, '--name', 'spare']);
    await page.getByRole('dialog').getByText('The machine spare is linked.').waitFor();
    expect(await page.getByText(/^leeway join /).count()).toBe(0);
    await page.keyboard.press('Escape');
    await article('spare').waitFor();

    await tab.button('Remove: spare').click();
    await tab.button('Remove the machine').click();
    await tab.button('Clear: spare').click();
    await article('spare').waitFor({ state: 'detached' });
    expect((await hub.machines()).machines.filter(({ status }) => status !== 'revoked')).toEqual([]);
  });
});

describe('a fleet at work', () => {
  beforeAll(async () => {
    fleet.addAccount('work', { plan: 'max_20x' });
    fleet.addAccount('home', { windows: [simulatedWindow('week', 20, 84)] });
    await fleet.addMachine('laptop', { accounts: ['work', 'home'], sample: { processors: 2 } });
  });

  it('changes the ranking when an account is held, and when it is released', async () => {
    const rank = (account, name) => article(account).getByRole('img', { name, exact: true }).waitFor();
    await tab.goTo('Accounts');
    await rank('Claude work', 'Rank 1');
    await rank('Claude home', 'Rank 2');

    await tab.button('Hold: Claude work').click();
    await rank('Claude home', 'Rank 1');
    await rank('Claude work', 'Unranked');
    expect((await hub.workerAccounts()).recommendations[0].account).toBe('home');

    await tab.command('Release Claude work');
    await rank('Claude work', 'Rank 1');
  });

  it('saves an account’s policy, and a hold with its reason', async () => {
    await tab.command('Open Claude home');
    await page.getByLabel('Keep back').fill('15');
    await page.getByLabel('Only for these folders').fill('/srv/a b\n\n /srv/c\n');
    await tab.button('Save').click();
    await notice('The policy is saved.').waitFor();
    await tab.button('Hold…').click();
    await page.keyboard.type('For the weekend\n');
    await tab.button('Release: Claude home').waitFor();
    expect((await hub.workerAccounts()).accounts.find(({ label }) => label === 'home')).toMatchObject({
      holdReason: 'For the weekend',
      policy: { keepBackPercent: 15, folders: ['/srv/a b', '/srv/c'], exclusive: false, allowOverage: false },
    });
    await tab.goTo('Accounts');
  });

  it('shows an unknown reading without a number, and an old one as stale', async () => {
    await (
      await reporterOf('unread')
    )(null);
    await (
      await reporterOf('old')
    )(week(30, Date.now() + 48 * HOUR_MS, Date.now() - 20 * HOUR_MS));
    await article('Codex old').getByText('Stale', { exact: true }).waitFor();
    expect(await article('Codex old').textContent()).toMatch(/read 20 h ago.*was 30%/);
    expect(await article('Codex unread').textContent()).toContain('No reading');
    expect(await article('Codex unread').textContent()).not.toContain('%');
  });

  it('shows a warning as it arrives', async () => {
    const report = await reporterOf('burning');
    const resetsAtMs = Date.now() + 113 * HOUR_MS;
    await report(week(5, resetsAtMs, Date.now() - 40 * HOUR_MS));
    const lead = await hub.createLead({ name: 'release-lead' });
    await fleet.hub.clientFor(lead.token).hire({ account: 'burning' });
    await tab.goTo('Round');
    await page.getByText('release-lead').waitFor();
    expect(await page.getByText('Running out').count()).toBe(0);

    await report(week(83, resetsAtMs, Date.now() - 600_000));
    await report(week(84, resetsAtMs));
    const [wake] = (await hub.wakes(lead.id, { waitSeconds: 60 })).wakes;
    const text = wake.text.replace(
      /(\d\d):(\d\d) UTC/g,
      (_, hours, minutes) => `${hours % 12 || 12}:${minutes} ${hours < 12 ? 'AM' : 'PM'}`,
    );
    await notice(text).waitFor();
    await page.getByRole('region', { name: 'Needs attention' }).getByText('Codex burning · Running out').waitFor();
    await tab.button('1 unread for release-lead').click();
    await page.getByRole('dialog').getByText(text).waitFor();
    await page.keyboard.press('Escape');

    await tab.button('Run a round').click();
    await notice('The round is done: 1 thing to attend to.').waitFor();
  });

  it('submits a task, follows its log, and keeps its title and output as text', async () => {
    await tab.command('New task');
    await page.getByRole('radio', { name: 'Command' }).check();
    await page.getByLabel('Shell command').fill(`echo '${MARKUP}'; until [ -e go ]; do sleep 0.2; done; echo later`);
    await page.getByLabel('Title').fill(MARKUP);
    await tab.button('Submit').click();
    await page.getByRole('heading', { name: MARKUP }).waitFor();

    const log = page.getByRole('region', { name: 'Log' });
    await log.getByText(MARKUP).waitFor();
    writeFileSync(join(fleet.workFolder, 'go'), '');
    await log.getByText('later').waitFor();
    await page.getByText('Done after').waitFor();
    expect(await page.locator('main img').count()).toBe(0);

    for (const title of ['Tasks', 'Round']) {
      await tab.goTo(title);
      await page.getByRole('link', { name: MARKUP }).waitFor();
      expect(await page.locator('main img').count()).toBe(0);
    }
    await tab.button('Mark as seen').click();
    await page.getByText('Nothing new').waitFor();
  });

  it('shows the hub’s sentence for a refused task, keeps what was typed, and previews a placement', async () => {
    const refusal = await hub.submitTask({ cwd: '/not/allowed', prompt: 'Tidy up' }).catch(({ message }) => message);
    await tab.command('New task');
    await page.keyboard.type('Tidy up');
    await page.getByLabel('Folder or project').fill('/not/allowed');
    await tab.button('Submit').click();
    expect(await page.getByRole('dialog').getByRole('alert').textContent()).toBe(refusal);
    expect(await page.getByLabel('What to do').inputValue()).toBe('Tidy up');

    await page.getByLabel('Folder or project').fill(fleet.workFolder);
    await tab.button('Where would it go?').click();
    await page.getByRole('dialog').getByText('It fits: laptop · Claude work').waitFor();
    await page.getByLabel('Title').fill('Edited');
    expect(await page.getByText('It fits').count()).toBe(0);
    await tab.button('Discard').click();
    expect((await hub.tasks({ status: 'unfinished' })).tasks).toEqual([]);
    await page.keyboard.press('Escape');
  });

  it('starts a waiting task from its card and from the palette, and only where that is allowed', async () => {
    const lookup = (title) => ({
      title,
      cwd: fleet.workFolder,
      command: ['sleep', '600'],
      estimate: { weight: 'light', uses: ['network'] },
    });
    const statusOf = async ({ id }) => (await hub.task(id)).status;
    const working = await hub.submitBatch({ parts: ['One', 'Two', 'Three', 'Four'].map(lookup) });
    for (const task of working.tasks) await eventually(async () => expect(await statusOf(task)).toBe('running'));
    await tab.goTo('Tasks');
    const parts = [lookup('Fifth'), lookup('Sixth'), { ...lookup('Follower'), after: [0] }];
    const [fifth, sixth, follower] = (await hub.submitBatch({ parts })).tasks;

    const card = article('Batch starting with Fifth');
    await card.locator('header').getByText('4 at once').waitFor();
    await card.getByText('Starts after “Fifth”').waitFor();
    expect(await tab.button('Start now: Follower').count()).toBe(0);

    await tab.button('Start now: Fifth').click();
    await eventually(async () => expect(await statusOf(fifth)).toBe('running'));
    await tab.command('Start now Sixth');
    await eventually(async () => expect(await statusOf(sixth)).toBe('running'));
    await card.getByText('2 running').waitFor();
    expect(await card.locator('header').textContent()).not.toContain('at once');

    await tab.button('Stop: Fifth').click();
    await tab.button('Stop the task').click();
    await card.getByText('1 skipped').waitFor();
    expect([await statusOf(fifth), await statusOf(follower)]).toEqual(['stopped', 'skipped']);
  });

  it('drains a machine', async () => {
    await tab.goTo('Machines');
    await tab.button('Drain: laptop').click();
    await article('laptop').getByText('Draining').waitFor();
    expect((await hub.machines()).machines.find(({ name }) => name === 'laptop').draining).toBe(true);
  });

  it('saves settings, a role and a token', async () => {
    await tab.goTo('Settings');
    await page.getByLabel('Hours before reset').fill('24');
    await page.keyboard.press('Enter');
    await page.getByLabel('Claude Max 20x').fill('3.5');
    await page.keyboard.press('Enter');
    await tab.button('Add a role').click();
    await page.keyboard.type('reviewer');
    await page.getByRole('dialog').getByLabel('Harness').selectOption('codex');
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await tab.button('Edit: reviewer').waitFor();
    expect(await hub.settings()).toMatchObject({
      usage: { runOutWarningHours: 24 },
      planWeights: { claude: { max_20x: 3.5, max_5x: 1 } },
      roles: { reviewer: { harness: 'codex' } },
    });

    await tab.button('New token').click();
    await page.keyboard.type('dashboard\n');
    const token = await page.getByRole('dialog').locator('code').textContent();
    expect(await fleet.hub.clientFor(token).whoAmI()).toMatchObject({ kind: 'reader', name: 'dashboard' });
    await page.keyboard.press('Escape');
  });

  it('adds a webhook, tests it and removes it', async () => {
    const received = [];
    const receiver = createServer((request, response) => {
      received.push(request.url);
      response.end();
    }).unref();
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    await tab.command('Add a webhook');
    await page.keyboard.type(`http://127.0.0.1:${receiver.address().port}/hook\n`);
    await tab.button('Copy').waitFor();
    await page.keyboard.press('Escape');
    await tab.button(/^Test: /).click();
    await notice('The sample message was delivered.').waitFor();
    expect(received).toEqual(['/hook']);
    receiver.close();

    await tab.button(/^Remove: http/).click();
    await tab.button('Remove the webhook').click();
    await page.getByText('No webhooks yet').waitFor();
  });

  it('says when the hub is gone, and catches up by itself', async () => {
    await tab.goTo('Tasks');
    await page.evaluate(() => (window.sameDocument = true));
    await fleet.hub.kill();
    const lost = page.getByRole('alert').filter({ hasText: 'connection to the hub is lost' });
    await lost.waitFor();
    await tab.command('Run a round');
    await notice('The hub cannot be reached').waitFor();

    // Kept off the network meanwhile, so that it is sure to miss this change's event.
    await page.context().setOffline(true);
    await fleet.hub.start();
    const submit = (title) => hub.submitTask({ title, cwd: fleet.workFolder, command: ['true'] });
    await submit('While away');
    await page.context().setOffline(false);
    await lost.waitFor({ state: 'detached' });
    await page.getByRole('link', { name: 'While away' }).waitFor();
    await submit('Once back');
    await page.getByRole('link', { name: 'Once back' }).waitFor();
    expect(await page.evaluate(() => window.sameDocument)).toBe(true);
  });
});
