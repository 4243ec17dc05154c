// How quickly the console answers in a large fleet, and how much script it loads.
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { launchChromium } from '../../browser/chromium.js';
import { addShopMachine, ended, fixPrompt } from '../../browser/night.js';
import { Tab } from '../../browser/tab.js';
import { Fleet } from '../../support/fleet.js';
import { FULL_SIZE, SMALL_SIZE, startLargeFleet } from './large-fleet.js';
import { PaintTimer } from './paint-timer.js';

const PAINT_TARGET_MS = 200;
const SCRIPT_TARGET_KB = 250;
const DIFF_LINES = 5000;
const DIFF_TITLE = 'List the prices';

const { values } = parseArgs({ options: { passes: { type: 'string', default: '5' }, small: { type: 'boolean' } } });
const size = values.small ? SMALL_SIZE : FULL_SIZE;

async function gzippedScriptKB({ page }: Tab): Promise<number> {
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = loaded.filter((url) => url.endsWith('.js')).map(async (url) => (await page.request.get(url)).body());
  return (await Promise.all(scripts)).reduce((bytes, script) => bytes + gzipSync(script).length, 0) / 1000;
}

async function onePass(tab: Tab, timer: PaintTimer): Promise<void> {
  const { page } = tab;
  const press = (name: string, key: string) => timer.time(name, () => page.keyboard.press(key));
  async function open(title: string) {
    await timer.time(`Go to ${title}`, () => page.getByRole('navigation').getByRole('link', { name: title }).click());
    await tab.loaded();
  }
  async function filter(noun: string, text: string) {
    await page.getByLabel(`Filter ${noun}`).focus();
    await timer.timeTyping(`Type in the ${noun} filter`, text);
  }

  await open('Accounts');
  await timer.time('Hold an account', () =>
    tab
      .button(/^Hold: /)
      .first()
      .click(),
  );
  await filter('accounts', 't-4');
  await timer.time('Open an account', () => page.locator('article a').first().click());
  await open('Machines');
  await filter('machines', 'e-1');
  await open('Tasks');
  await timer.time('Change the tasks view', () => page.getByRole('radio', { name: 'Waiting' }).click());
  await filter('tasks', 'login 9');
  await timer.time('Open a task', () => page.locator('main li a').first().click());
  await open('Round');
  await timer.timeStall(`Open a diff of ${DIFF_LINES} lines`, async () => {
    await page.getByRole('link', { name: DIFF_TITLE }).click();
    // By its place, since a search by text would itself stall the page.
    await page.locator(`[data-after="${DIFF_LINES}"]`).scrollIntoViewIfNeeded();
  });
  await press('Open the palette', 'Control+k');
  await timer.timeTyping('Type in the palette', 'now 987z');
  await press('Close the palette', 'Escape');
  await open('Settings');
  await open('Round');
}

const fleet = new Fleet();
const browser = await launchChromium();
try {
  const hub = await fleet.addHub();
  const laptop = await addShopMachine(fleet, DIFF_LINES);
  const request = { title: DIFF_TITLE, project: 'shop', worktree: true, prompt: fixPrompt('long') };
  await ended(hub.client, await hub.client.submitTask(request));
  await laptop.kill('SIGTERM');
  await hub.client.removeMachine('laptop');
  console.error(
    `Filling a hub with ${size.machines} machines, ${size.accounts} accounts and ${size.tasks} tasks. This takes a few minutes.`,
  );
  const stopAgents = await startLargeFleet(hub, size);
  const link = `${hub.url}/#key=${(await hub.client.createSignInKey()).key}`;
  const tab = await Tab.open(browser, link, { viewport: { width: 1440, height: 900 }, reducedMotion: 'no-preference' });
  await tab.loaded();
  const scriptKB = await gzippedScriptKB(tab);

  const startedAtMs = performance.now();
  await tab.goTo('Tasks');
  await tab.page.locator('article').first().waitFor();
  const firstTasksMs = performance.now() - startedAtMs;
  await tab.page.getByText(`All${(size.tasks + 1).toLocaleString('en')}`).waitFor();
  const countedMs = performance.now() - startedAtMs;

  const timer = new PaintTimer(tab.page);
  await timer.start();
  for (let pass = 0; pass < Number(values.passes); pass++) await onePass(tab, timer);
  await stopAgents();

  const rows = [...timer.durations].map(([name, durations]) => {
    const sorted = durations.toSorted((one, other) => one - other);
    return [name, { times: sorted.length, 'median ms': sorted[sorted.length >> 1], 'worst ms': sorted.at(-1) }];
  });
  const worstMs = Math.max(...[...timer.durations.values()].flat());
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  console.table(Object.fromEntries(rows));
  console.log(`Worst paint: ${worstMs} ms (target ${PAINT_TARGET_MS})`);
  console.log(`First load: ${scriptKB.toFixed(0)} KB of gzipped script (target ${SCRIPT_TARGET_KB})`);
  console.log(
    `Tasks: the first in ${(firstTasksMs / 1000).toFixed(1)} s, all counted in ${(countedMs / 1000).toFixed(1)} s`,
  );
  for (const fault of tab.faults) console.log(`Fault: ${fault}`);
  process.exitCode = Number(worstMs > PAINT_TARGET_MS || scriptKB >= SCRIPT_TARGET_KB || tab.faults.length > 0);
} finally {
  await browser.close();
  await fleet.stop();
}
