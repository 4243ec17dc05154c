import { HOUR_MS } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { launchChromium } from './chromium.js';
import { signedInTab } from './hub-page.js';
import { addShopMachine, ended, fixPrompt, MARKUP } from './night.js';
import type { Tab } from './tab.js';

const fleet = new Fleet();
let browser;
let tab: Tab;
let page;
let hub;
let laptop;

const region = (name) => page.getByRole('region', { name, exact: true });
const run = (title, line, fields = {}) =>
  hub.submitTask({ title, cwd: fleet.workFolder, command: ['sh', '-c', line], ...fields });
const tomorrow = () => ({ notBefore: new Date(Date.now() + 24 * HOUR_MS).toISOString() });
const open = (task) => page.goto(`${fleet.hub.url}/tasks/${task.id}`);

beforeAll(async () => {
  hub = (await fleet.addHub()).client;
  [browser, laptop] = await Promise.all([launchChromium(), addShopMachine(fleet)]);
  tab = await signedInTab(browser, fleet.hub, { timezoneId: 'Asia/Tokyo' });
  page = tab.page;
});

afterEach(() => expect(tab.faults.splice(0)).toEqual([]));

afterAll(async () => {
  await browser?.close();
  await fleet.stop();
});

it('shows a result as Markdown and changes by file, with the HTML in both as text, and takes a reply', async () => {
  const task = await ended(
    hub,
    await hub.submitTask({ title: 'Fix', project: 'shop', worktree: true, prompt: fixPrompt() }),
  );
  await region('Came back').getByText('1 file, +1 −1').waitFor();
  await page.getByRole('link', { name: 'Fix', exact: true }).click();

  await region('Result').getByRole('heading', { name: 'Fixed' }).waitFor();
  expect(await region('Result').textContent()).toContain(`one ${MARKUP}`);
  expect(await region('Result').textContent()).toContain('<script>alert(2)</script>');
  expect(await region('Result').getByRole('link').allTextContents()).toEqual(['a picture']);
  expect(await region('Changes').locator('ins').textContent()).toBe(MARKUP);
  expect(await region('Changes').locator('del').textContent()).toBe('<p>Before</p>');
  expect(await page.locator('main img, main script').count()).toBe(0);
  expect(await region('Check').textContent()).toMatch(/Passed.*checked the page/s);
  await region('Branch').getByText(`leeway pull ${task.id}`).waitFor();

  await tab.button('Reply: Fix').click();
  await page.keyboard.type('Also add a test');
  await tab.button('Send').click();
  await region('Changes').getByText('page.test').waitFor();
  expect(await region('Thread').getByRole('link').allTextContents()).toEqual(['First Fix', 'Reply Also add a test']);
});

it('marks as seen only what was on screen, and retries a failure from Round', async () => {
  await tab.goTo('Round');
  await region('Came back').getByRole('link').first().waitFor();
  await page.route('**/v1/digest*', () => undefined);
  const failed = await ended(hub, await run('Unseen', 'exit 3'));
  await tab.button('Mark as seen').click();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await page.reload();

  await region('Needs a decision').getByText('Unseen').waitFor();
  expect(await region('Came back').count()).toBe(0);
  await tab.button('Retry: Unseen').click();
  await eventually(async () => expect((await hub.task(failed.id)).continuedBy).toMatchObject([{ kind: 'retry' }]));
});

it('shows a typed command as it was typed, a redrawn line once, and the end of a long log at once', async () => {
  const line = String.raw`seq 400000; printf '10%%\r100%%\n'`;
  const task = await ended(hub, await run('Long', line));
  const asked = [];
  page.on('request', (request) => request.url().includes('/log') && asked.push(request.url()));
  await open(task);
  expect(await region('Log').locator('pre').textContent()).toMatch(/^For the earlier lines.*\n400000\n100%\n$/s);
  expect(asked).toHaveLength(1);
  expect(await region('Command').locator('p').textContent()).toBe(line);
});

it('takes a backlog with a priority and a start time in the reader’s zone, and says whether it fits', async () => {
  await tab.goTo('Tasks');
  await tab.button('New task').click();
  await page.getByRole('radio', { name: 'Backlog' }).check();
  const buffer = Buffer.from('\uFEFF# Chores\r\n- [ ] Sweep\r\n- [x] Dust\r\n- [ ] Mop\r\n', 'utf16le');
  await page.locator('[type=file]').setInputFiles({ name: 'chores.md', mimeType: 'text/markdown', buffer });
  await eventually(async () => expect(await page.getByLabel('Backlog’s name').inputValue()).toBe('chores'));
  await tab.button('Does it fit?').click();
  await page.getByText(/^It fits: 2 new tasks.*Left out 1 finished item\./).waitFor();

  await page.getByLabel('Priority').selectOption('High');
  await page.getByLabel('Start time').fill('2099-01-01T09:00');
  await tab.button('Does it fit?').click();
  await page.getByText('It does not all fit: 0 of 2').waitFor();
  await tab.button('Submit').click();
  await tab.notice('Added 2 tasks to chores.').waitFor();
  const waits = { priority: 'high', notBefore: '2099-01-01T00:00:00.000Z' };
  expect((await hub.tasks({ backlog: 'chores' })).tasks).toMatchObject([waits, waits]);
});

it('shows the line in the hub’s order, and reprioritises, stops and retries several', async () => {
  // As the backlog's, since an earlier start time comes before any priority.
  const sameStart = { notBefore: '2099-01-01T00:00:00.000Z' };
  await run('Third', 'true', sameStart);
  await run('Fourth', 'true', sameStart);
  await page.getByRole('radio', { name: 'Waiting' }).check();
  const line = page.getByRole('list', { name: 'The line' }).getByRole('link');
  const lineIs = (...titles) => eventually(async () => expect(await line.allTextContents()).toEqual(titles));
  const select = async (...titles) => {
    for (const title of titles) await page.getByLabel(`Select: ${title}`).check();
  };
  await lineIs('Sweep', 'Mop', 'Third', 'Fourth');

  await select('Sweep', 'Mop');
  await tab.button('Priority…').click();
  await page.getByRole('dialog').getByLabel('Priority').selectOption('Spare');
  await tab.button('Change').click();
  await lineIs('Third', 'Fourth', 'Sweep', 'Mop');

  await select('Third', 'Sweep', 'Mop');
  await tab.button('Stop 3').click();
  await tab.button('Stop 3 tasks').click();
  await lineIs('Fourth');

  await page.getByRole('radio', { name: 'All' }).check();
  await select('Third');
  await tab.button('Retry 1').click();
  await tab.notice('Retried 1 task.').waitFor();
  expect((await hub.taskCounts({ search: 'Third' })).total).toBe(2);
});

it('counts and finds a failure that is far down the list, by its id too', async () => {
  const [oldest] = (await hub.tasks({ search: 'Unseen' })).tasks.toReversed();
  const items = Array.from({ length: 120 }, (_, index) => ({
    cwd: fleet.workFolder,
    command: ['echo', `${index}`],
    ...tomorrow(),
  }));
  await hub.submitBacklog({ name: 'many', items });
  await page.reload();
  await page.getByRole('radio', { name: /^Failed\s*2$/ }).waitFor();
  expect(await page.getByRole('link', { name: 'Unseen' }).count()).toBe(0);
  await page.getByLabel('Filter tasks').fill(oldest.id);
  await page.getByRole('link', { name: 'Unseen' }).waitFor();
});

it('warns of a narrowed permission on a retry, a reply, a selection and a backlog', async () => {
  const warning = tab.notice('it gets edit, not full');
  const warns = async (button) => {
    await tab.button(button).click();
    await warning.locator('..').getByRole('button', { name: 'Dismiss' }).click();
    await warning.waitFor({ state: 'detached' });
  };
  const wide = { project: 'shop', prompt: 'Look around', permission: 'full' };
  const openEnded = async (title) => open(await ended(hub, await hub.submitTask({ title, ...wide })));

  await openEnded('Wide retry');
  await warns('Retry: Wide retry');

  await openEnded('Wide reply');
  await tab.button('Reply: Wide reply').click();
  await page.keyboard.type('Look again');
  await warns('Send');

  await openEnded('Wide selection');
  await tab.goTo('Tasks');
  await page.getByLabel('Select: Wide selection').check();
  await warns('Retry 1');

  await tab.button('New task').click();
  await page.getByRole('radio', { name: 'Backlog' }).check();
  const buffer = Buffer.from(JSON.stringify(wide));
  await page.locator('[type=file]').setInputFiles({ name: 'wide.jsonl', mimeType: 'text/plain', buffer });
  await eventually(async () => expect(await page.getByLabel('Backlog’s name').inputValue()).toBe('wide'));
  await warns('Submit');
  expect((await hub.taskCounts({ backlog: 'wide' })).total).toBe(1);
});

it('names a machine’s tasks before removing it, offers to drain it, and stops saying Running once it is gone', async () => {
  const task = await run('Still at it', 'sleep 600');
  await open(task);
  await page.getByText('Running for').waitFor();
  await tab.command('Remove laptop');
  await page.getByRole('dialog').getByText('Still at it').waitFor();
  await tab.button('Drain instead: laptop').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await hub.machines()).machines).toMatchObject([{ status: 'online', draining: true }]);

  await laptop.kill();
  await page.getByText('Unheard · laptop is not connected').waitFor();
  expect(await page.getByRole('main').textContent()).not.toContain('Running');

  await hub.stopTask(task.id);
  await page.getByText(/^Stopping · Stops when laptop is heard from · last heard .+ ago$/).waitFor();
  expect(await page.getByRole('main').textContent()).not.toMatch(/Running|Stopped/);
});
