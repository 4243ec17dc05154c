import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { existsSync, readdirSync } from 'node:fs';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

it('shows a lively simulated fleet, and leaves nothing behind', async () => {
  const home = fleet.addHome('visitor', { TMPDIR: fleet.workFolder, LEEWAY_DATABASE_URL: 'never read' });
  const demo = home.spawn(['demo', '--json']);
  const hub = new HubClient(nodeTransport(JSON.parse((await demo.says(/^\{.*\}$/m))[0])));

  expect((await hub.whoAmI()).hub.simulated).toBe(true);
  expect((await hub.history('work')).ended).toMatchObject([{ ending: 'ran-out' }]);
  await eventually(async () => {
    const { waiting, atRisk, totals } = await hub.previewRound();
    expect(waiting.map((task) => task.waiting?.reason)).toEqual(
      expect.arrayContaining(['after', 'conflict', 'room', 'memory', 'quota', 'spare']),
    );
    expect(atRisk).toContainEqual(expect.objectContaining({ account: 'work', kind: 'run-out' }));
    expect(totals).toMatchObject({ handedOn: 1, failed: 2 });
  });
  const { tasks } = await hub.tasks({ backlog: 'night' });
  expect(tasks.map(({ title, check }) => [title, check.passed]).sort()).toEqual([
    ['Also add a test', true],
    ['Refuse coupons that have expired', false],
    ['Round totals to the penny', true],
    ['Write a guide to the checkout', true],
  ]);
  expect(await hub.diff(tasks[0].id)).toContain("+test('rounds to the penny'");

  expect(fleet.strays()).not.toEqual([]);
  await demo.kill('SIGINT');
  expect(await demo.finished).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(fleet.workFolder)).toEqual([]);
  expect(existsSync(home.paths.root)).toBe(false);
  await eventually(() => expect(fleet.strays()).toEqual([]));
}, 400_000);
