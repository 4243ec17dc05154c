import { homePaths } from '@leeway/home/paths';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { scripted, SimulatedMachine, Vendor, writeJson } from '@leeway/simulation';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AccountsService } from '../../apps/agent/src/accounts/accounts.service.js';
import { ProfileMonitor } from '../../apps/agent/src/accounts/profile-monitor.js';
import { startAgent } from '../../apps/agent/src/main.js';
import { startTestHub } from '../../apps/hub/src/hub.fixture.js';
import { LineReview } from '../../apps/hub/src/line/line-review.js';
import { VendorAccount } from '../bench/allocation/vendor.js';
import { START_MS } from '../bench/allocation/workload.js';
import { eventually } from '../support/eventually.js';
import { SIMULATOR } from '../support/fleet-process.js';
import { scratchFolder } from '../support/scratch.js';

const WEEK_MS = 7 * DAY_MS;
/** Whole weeks, to a Monday that the simulated CLIs' own clock has not reached. */
const SHIFT_MS = WEEK_MS * Math.max(1, Math.ceil((Date.now() - START_MS) / WEEK_MS + 1));
const ACCOUNTS = { desk: 'research', laptop: 'work' };
/** Every task works for an hour, and uses this much of a week. */
const TASK_PERCENT = 3;
const BACKLOG = 60;
const HANG_GUARD_MS = 30 * MINUTE_MS;

const folder = scratchFolder();
const cwd = join(folder, 'work');
const vendor = new Vendor(join(folder, 'vendor'));
const plan = { weight: 1, weekPoints: 100, sessionShare: 0.14, weekRun: 0, startingUse: 0, earlyResetsMs: [] };
const meters = { research: new VendorAccount(plan), work: new VendorAccount(plan) };
const agents = [];
let hub;

const meterTime = () => hub.clock.nowMs() - SHIFT_MS;

/** The simulated CLIs answer with what the meters say. */
function showMeters() {
  for (const [name, meter] of Object.entries(meters)) {
    meter.passTime(meterTime());
    const windows = meter.read(meterTime()).windows.map(({ id, usedPercent, windowMinutes, resetsAt }) => ({
      kind: id,
      usedPercent,
      resetsAtMs: SHIFT_MS + (resetsAt ? Date.parse(resetsAt) : meterTime() + windowMinutes * MINUTE_MS),
    }));
    vendor.add({ name, harness: 'claude', plan: 'max_5x', windows });
  }
}

async function addMachine(name, account) {
  const machine = new SimulatedMachine(join(folder, name), vendor, SIMULATOR);
  machine.signIn(account);
  machine.configure({ allowedFolders: [cwd], planner: { enabled: false } });
  const { id, token } = await hub.link(name);
  writeJson(homePaths(machine.env).link, { url: hub.url, token, machineId: id, name });
  const sample = () => ({ processors: 8, load: 0.1, memoryMiB: 16_384, availableMiB: 12_288, stallPercent: 0 });
  const agent = await startAgent({ env: machine.env, bundleFolder: resolve('dist'), sample });
  agents.push(agent);
  await agent.firstRead;
}

async function readAccounts() {
  showMeters();
  await Promise.all(
    agents.map(({ app }) => app.get(ProfileMonitor).pollerOf(app.get(AccountsService).list()[0].profile).readNow()),
  );
  await eventually(async () => {
    const { accounts } = await hub.owner.usage();
    const percents = (windows) => windows.map(({ usedPercent }) => usedPercent);
    for (const [label, meter] of Object.entries(meters)) {
      const { usage } = accounts.find((account) => account.label === label);
      expect([usage.stale, percents(usage.windows)]).toEqual([false, percents(meter.read(meterTime()).windows)]);
    }
  });
}

/** Resolves once every task that the hub has placed is at work. */
function runningTasks() {
  return eventually(async () => {
    await hub.get(LineReview).run();
    const { tasks: queued } = await hub.owner.tasks({ status: 'queued', limit: 200 });
    expect(queued.filter(({ machine }) => machine !== null)).toEqual([]);
    return (await hub.owner.tasks({ status: 'running' })).tasks;
  });
}

async function workAnHour(tasks) {
  for (const { accountChoice } of tasks) {
    expect(meters[accountChoice.account].spend(TASK_PERCENT, meterTime())).toBeNull();
  }
  hub.clock.advance(HOUR_MS);
  for (const { title } of tasks) vendor.openGate(title);
  for (const { id } of tasks) await eventually(async () => expect((await hub.owner.task(id)).status).toBe('done'));
}

const taskCalled = (title, priority) => ({
  cwd,
  title,
  priority,
  permission: 'read-only',
  prompt: scripted('Read the notes', { gate: title, burn: 0 }),
});

beforeAll(async () => {
  for (const each of [cwd, vendor.folder]) mkdirSync(each);
  hub = await startTestHub();
  hub.clock.advance(START_MS + SHIFT_MS - hub.clock.nowMs());
  // A week that nothing has used would slide.
  for (const meter of Object.values(meters)) meter.spend(2, meterTime());
  showMeters();
  for (const [name, account] of Object.entries(ACCOUNTS)) await addMachine(name, account);
});

afterAll(async () => {
  for (const agent of agents) await agent.stop();
  await hub.stop();
});

test(
  'a backlog waits all week, then uses what would have expired, and other work never waits',
  async () => {
    const since = hub.clock.in(0);
    const endMs = hub.clock.nowMs() + WEEK_MS;
    await readAccounts();
    await hub.owner.changePolicy('work', { keepBackPercent: 10 });
    for (let item = 1; item <= BACKLOG; item++) await hub.owner.submitTask(taskCalled(`spare-${item}`, 'spare'));

    const started = [];
    let foretold;
    while (hub.clock.nowMs() < endMs) {
      const now = new Date(hub.clock.nowMs());
      const [day, hour] = [now.getUTCDay(), now.getUTCHours()];
      const hasWork = day >= 1 && day <= 5 && (hour === 9 || hour === 15);
      const isQuiet = day >= 1 && day <= 4 && !hasWork && hour % 6 !== 4;
      if (isQuiet) {
        hub.clock.advance(HOUR_MS);
        continue;
      }
      await readAccounts();
      for (const part of hasWork ? [1, 2] : []) {
        expect((await hub.owner.submitTask(taskCalled(`day-${day}-${hour}-${part}`, 'normal'))).machine).not.toBeNull();
      }
      const running = await runningTasks();
      if (day === 5 && hour === 10) [foretold] = (await hub.owner.tasks({ status: 'queued' })).tasks;
      started.push(...running.map(({ priority }) => ({ priority, atMs: now.getTime() })));
      await workAnHour(running);
    }
    await readAccounts();

    const spare = started.filter(({ priority }) => priority === 'spare');
    const unused = Object.values(meters).map(({ endedWeeks: [{ unusedPoints }] }) => unusedPoints);
    const digest = await hub.owner.digest({ since });
    process.stdout.write(
      [
        `On Friday morning: ${foretold.waiting.words}`,
        `The first of ${spare.length} spare tasks started ${new Date(spare[0].atMs).toUTCString()}.`,
        `Unused at the reset: ${unused.join('% and ')}%. The digest: ${JSON.stringify(digest.quota)}\n`,
      ].join('\n'),
    );
    expect(started.length - spare.length).toBe(20);
    expect(foretold.waiting.reason).toBe('spare');
    expect(Math.abs(spare[0].atMs - Date.parse(foretold.waiting.expectedAt))).toBeLessThanOrEqual(6 * HOUR_MS);
    expect(unused[0]).toBeLessThanOrEqual(10);
    expect(unused[1]).toBeGreaterThanOrEqual(10);
    expect(unused[1]).toBeLessThanOrEqual(20);
    const counted = digest.quota.reduce((sum, { sparePercent }) => sum + sparePercent, 0);
    expect(Math.abs(counted - spare.length * TASK_PERCENT)).toBeLessThanOrEqual(3 * TASK_PERCENT);
    expect(hub.logs.filter(({ level }) => level >= 50)).toEqual([]);
  },
  HANG_GUARD_MS,
);
