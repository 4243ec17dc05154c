import { Database } from '@leeway/database';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startTestHub } from '../../apps/hub/src/hub.fixture.js';
import { Jobs } from '../../apps/hub/src/platform/jobs.js';
import { startWorking } from './working-day.js';

const WEEKS = 52;
const WEEKS_IN_A_QUARTER = 13;
/** Jobs and deliveries. One row kept for each week would be 26 more. */
const ROWS_UNDER_WAY = 10;
/** BullMQ trims these now and then, so their count rises and falls. */
const MOST_JOB_EVENTS = 1500;
const HANG_GUARD_MS = 30 * 60_000;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

let hub;
const receiver = createServer((request, response) => request.resume().on('end', () => response.end()));

beforeAll(async () => {
  hub = await startTestHub();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  await hub.owner.createWebhook({ url: `http://127.0.0.1:${receiver.address().port}` });
});

afterAll(async () => {
  await hub.stop();
  receiver.close();
});

async function rowCounts() {
  const database = hub.get(Database);
  const tables = await database.$queryRaw`
    SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname IN ('public', 'bullmq') ORDER BY 1`;
  const counts = {};
  for (const { name } of tables) {
    [{ count: counts[name] }] = await database.$queryRawUnsafe(`SELECT count(*)::int FROM ${name}`);
  }
  return counts;
}

function kilobytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((path) => statSync(join(folder, path)).size);
  return Math.round(sizes.reduce((sum, size) => sum + size) / 1000);
}

async function measure() {
  const rows = await rowCounts();
  const [{ tablesKB }] = await hub.get(Database).$queryRaw`
    SELECT (sum(pg_total_relation_size(relid)) / 1000)::int AS "tablesKB" FROM pg_stat_user_tables`;
  collectGarbage();
  const heapKB = Math.round(process.memoryUsage().heapUsed / 1000);
  return { rows, sizes: { tablesKB, folderKB: kilobytesIn(hub.options.paths.hubFolder), heapKB } };
}

function print(quarters) {
  const columns = quarters.map(({ rows, sizes }, index) => ({
    week: (index + 1) * WEEKS_IN_A_QUARTER,
    ...rows,
    ...sizes,
  }));
  const lines = Object.keys(columns[0])
    .filter((name) => columns.some((column) => column[name] > 0))
    .map((name) => name.padEnd(32) + columns.map((column) => String(column[name]).padStart(9)).join(''));
  process.stdout.write(`${lines.join('\n')}\n`);
}

test(
  'under the default retention, the second half of a year adds nothing to disk or memory',
  async () => {
    const work = await startWorking(hub);
    const quarters = [];
    for (let week = 1; week <= WEEKS; week++) {
      for (let day = 0; day < 7; day++) await work(`${week}-${day}`);
      for (const chore of hub.get(Jobs).choreNames) await hub.runChore(chore);
      if (week % WEEKS_IN_A_QUARTER === 0) quarters.push(await measure());
    }
    print(quarters);

    const [, halfway, , end] = quarters;
    const { 'bullmq.event': jobEvents, ...rows } = end.rows;
    expect(Object.keys(rows).filter((table) => rows[table] > halfway.rows[table] + ROWS_UNDER_WAY)).toEqual([]);
    expect(jobEvents).toBeLessThan(MOST_JOB_EVENTS);
    for (const table of ['Task', 'Attempt', 'LogChunk', 'WindowCycle', 'Notice', 'Wake', 'WebhookDelivery', 'Seat']) {
      expect(end.rows[`public."${table}"`]).toBeGreaterThan(0);
    }
    expect(Object.keys(end.sizes).filter((size) => end.sizes[size] > 1.1 * halfway.sizes[size])).toEqual([]);
    expect(hub.logs.filter(({ level }) => level >= 50)).toEqual([]);
  },
  HANG_GUARD_MS,
);
