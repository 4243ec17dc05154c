import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { Chaos } from './chaos.js';
import { dice } from './dice.js';
import { Workload } from './workload.js';

const FAULTS = Number(process.env.LEEWAY_TEST_FAULTS ?? 10);
const SEED = Number(process.env.LEEWAY_TEST_SEED ?? 1);
const DEADLINE_MS = 180_000 + FAULTS * 30_000;

const repeatsIn = (values) => values.filter((value, index) => values.indexOf(value) !== index);

async function everyPage(read, key) {
  const rows = [];
  let cursor;
  do {
    const page = await read({ cursor });
    rows.push(...page[key]);
    cursor = page.nextCursor;
  } while (cursor);
  return rows;
}

describe.each(['embedded', 'servers'])(`after ${FAULTS} faults from seed ${SEED}, %s`, (deployment) => {
  let chaos;
  let workload;
  let owner;
  let tasks;

  beforeAll(async () => {
    chaos = new Chaos(dice(SEED));
    workload = new Workload(chaos.fleet, dice(SEED + 1));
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
    tasks = new Map((await everyPage((page) => owner.tasks(page), 'tasks')).map((task) => [task.id, task]));
    const lost = [...tasks.values()].filter(({ status }) => status === 'lost').length;
    process.stderr.write(`${deployment}: ${JSON.stringify({ faults: chaos.counts, tasks: tasks.size, lost })}\n`);
  }, DEADLINE_MS);
  afterAll(() => chaos.stop());

  it('every acknowledged token and setting is there, on every hub', async () => {
    const tokens = await everyPage((page) => owner.tokens(page), 'tokens');
    expect(tokens.map(({ id }) => id)).toEqual(expect.arrayContaining(workload.tokenIds));
    for (const { client } of chaos.fleet.hubs) {
      await eventually(async () =>
        expect(Object.keys((await client.settings()).roles)).toEqual(expect.arrayContaining(workload.roles)),
      );
    }
  });

  it('every acknowledged command has its true exit code and whole log', async () => {
    expect(workload.commands.length).toBeGreaterThan(FAULTS);
    for (const { id, mark, exitCode } of workload.commands) {
      expect(tasks.get(id)).toMatchObject({ status: exitCode === 0 ? 'done' : 'failed', exitCode });
      expect((await owner.log(id)).text).toContain(`first ${mark}\nlast ${mark}\n`);
    }
  });

  it('every acknowledged prompt is done, in one run', () => {
    const runs = chaos.fleet.vendor.calls('run');
    for (const { id, mark } of workload.prompts) {
      expect(tasks.get(id)).toMatchObject({ status: 'done' });
      expect(runs.filter(({ text }) => text.includes(`<${mark}>`))).toHaveLength(1);
    }
  });

  it('no command started twice', () => {
    const starts = readFileSync(join(chaos.fleet.workFolder, 'starts'), 'utf8').trim().split('\n');
    expect(starts).toEqual(expect.arrayContaining(workload.commands.map(({ mark }) => mark)));
    expect(repeatsIn(starts)).toEqual([]);
  });

  it('the lead was warned exactly once', async () => {
    for (const hub of chaos.fleet.hubs) {
      await workload.report(hub, 84);
      await hub.client.runRound();
    }
    expect((await owner.wakes(workload.lead.id)).wakes.map(({ kind }) => kind)).toEqual(['run-out']);
  });

  it('no process is left behind', () => eventually(() => expect(chaos.fleet.strays()).toEqual([])));
});
