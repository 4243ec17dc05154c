import { everyItem } from '@leeway/client/paging';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { Chaos } from './chaos.js';
import { dice } from './dice.js';
import { git, FaultWorkload } from './workload.js';

const FAULTS = Number(process.env.LEEWAY_TEST_FAULTS ?? 16);
const SEED = Number(process.env.LEEWAY_TEST_SEED ?? 1);
const DEADLINE_MS = 180_000 + FAULTS * 30_000;

const repeatsIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);

describe.each(['embedded', 'servers'])(`after ${FAULTS} faults from seed ${SEED}, %s`, (deployment) => {
  let chaos;
  let workload;
  let owner;
  let tasks;
  let starts;
  let runs;

  const runsOf = (mark) => runs.filter(({ text }) => text.includes(`<${mark}>`));
  /** A restore rightly forgets a later task that no machine had been given. */
  const owed = (submitted) =>
    submitted.filter(
      ({ id, mark, restored }) =>
        restored !== 'unknown' || tasks.has(id) || starts.includes(mark) || runsOf(mark).length > 0,
    );

  beforeAll(async () => {
    chaos = new Chaos(dice(SEED));
    workload = new FaultWorkload(chaos.fleet, dice(SEED + 1));
    await chaos.start(deployment);
    await workload.start();
    for (let count = 0; count < FAULTS; count++) await chaos.strike(workload);
    chaos.setClocksRight();

    owner = chaos.fleet.hub.client;
    const unfinished = async () =>
      (await owner.tasks({ status: 'unfinished' })).tasks.map(({ id, status, machine, waiting }) => ({
        id,
        status,
        machine,
        waiting,
      }));
    await eventually(async () => expect(await unfinished()).toEqual([]), 150_000);
    tasks = new Map((await everyItem('tasks', (page) => owner.tasks(page))).map((task) => [task.id, task]));
    starts = readFileSync(join(chaos.fleet.workFolder, 'starts'), 'utf8').trim().split('\n');
    runs = chaos.fleet.vendor.calls('run');
    const seconds = Object.fromEntries(Object.entries(chaos.seconds).map(([kind, all]) => [kind, Math.round(all)]));
    const lost = [...tasks.values()].filter(({ status }) => status === 'lost').map(({ reason }) => reason);
    process.stderr.write(
      `${deployment}: ${JSON.stringify({ faults: chaos.counts, seconds, tasks: tasks.size, lost })}\n`,
    );
  }, DEADLINE_MS);
  afterAll(() => chaos.stop());

  it('every acknowledged token and setting is there, on every hub', async () => {
    const tokens = await everyItem('tokens', (page) => owner.tokens(page));
    expect(tokens.map(({ id }) => id)).toEqual(expect.arrayContaining(workload.tokenIds));
    for (const { client } of chaos.fleet.hubs) {
      await eventually(async () =>
        expect(Object.keys((await client.settings()).roles)).toEqual(expect.arrayContaining(workload.roles)),
      );
    }
  });

  it('every acknowledged command has its true exit code and whole log', async () => {
    expect(workload.commands.length).toBeGreaterThan(FAULTS);
    for (const { id, mark, exitCode, restored } of owed(workload.commands)) {
      expect(tasks.get(id)).toMatchObject({ status: exitCode === 0 ? 'done' : 'failed', exitCode });
      const { text } = await owner.log(id);
      // A machine keeps no log that a hub has acknowledged, so a restore may lose one, and must then say so.
      if (!(restored && text.includes('lost in a restore'))) expect(text).toContain(`first ${mark}\nlast ${mark}\n`);
    }
  });

  it('every acknowledged prompt is done, in one run', () => {
    for (const { id, mark } of owed(workload.prompts)) {
      expect(tasks.get(id)).toMatchObject({ status: 'done' });
      expect(runsOf(mark)).toHaveLength(1);
    }
  });

  it('no commit is lost', async () => {
    expect(workload.worktrees.length).toBeGreaterThan(0);
    for (const { id, mark, repository, restored } of owed(workload.worktrees)) {
      const { status, changes } = tasks.get(id);
      expect({ id, status, changes }).toMatchObject({ status: 'done', changes: { files: [{ path: `${mark}.txt` }] } });
      expect(git(repository, 'show', `${changes.branch}:${mark}.txt`)).toBe(`${mark}\n`);
      if (!restored) expect(await owner.diff(id)).toContain(`+${mark}`);
    }
  });

  it('nothing started that was stopped while its agent slept', () => {
    expect(starts.filter((mark) => mark.startsWith('stopped'))).toEqual([]);
  });

  it('no command started twice', () => {
    expect(starts).toEqual(expect.arrayContaining(owed(workload.commands).map(({ mark }) => mark)));
    expect(repeatsIn(starts)).toEqual([]);
  });

  it('the lead was warned exactly once', async () => {
    await workload.seatLead();
    for (const hub of chaos.fleet.hubs) {
      await workload.report(hub, 84);
      await hub.client.runRound();
    }
    expect((await owner.wakes(workload.lead.id)).wakes.map(({ kind }) => kind)).toEqual(['run-out']);
  });

  it('no process is left behind', () => eventually(() => expect(chaos.fleet.strays()).toEqual([])));
});
