import { openEmbeddedStorage } from '@leeway/database';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { smallDisk } from './small-disk.js';

const fleet = new Fleet();
const disks = [];
const newDisk = async (sizeMiB) => disks[disks.push(await smallDisk(sizeMiB)) - 1];
afterAll(async () => {
  await fleet.stop();
  for (const disk of disks) disk.remove();
});

it('a hub on a full disk says so, and keeps all that it acknowledged', async () => {
  const disk = await newDisk(150);
  const hub = await fleet.addHub({ env: { LEEWAY_HOME: join(disk.folder, 'leeway') } });
  disk.fill();
  const acknowledged = [];
  const writeUntilRefused = async () => {
    while (acknowledged.length < 400)
      acknowledged.push((await hub.client.createToken({ kind: 'reader', name: 'x'.repeat(100) })).id);
  };
  await expect(writeUntilRefused()).rejects.toMatchObject({ problem: { code: 'disk_full', status: 507 } });
  expect(await hub.client.workerAccounts()).toMatchObject({ accounts: [] });

  await hub.kill();
  expect(await hub.cli(['hub', '--port', '0'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The disk that holds .* is full\. Nothing stored is lost/),
  });
  disk.free();
  await hub.start();
  expect((await hub.client.tokens()).tokens.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
});

it('an embedded database that a full disk stops says why, rather than hanging', async () => {
  const disk = await newDisk(100);
  const storage = await openEmbeddedStorage(disk.folder, resolve('dist'));
  disk.fill();
  await storage.tidy();
  await expect(storage.pool.query('CHECKPOINT')).rejects.toThrow('No space left');
  expect(await storage.crashed).toContain('is full');
});

it('an agent on a full disk says so, starts nothing unrecorded, and goes on once there is space', async () => {
  const disk = await newDisk(4);
  await fleet.addMachine('laptop', { env: { LEEWAY_HOME: join(disk.folder, 'leeway') } });
  const { client } = fleet.hub;
  const submit = (script) => client.submitTask({ cwd: fleet.workFolder, command: ['sh', '-c', script] });
  const running = await submit('until [ -e go ]; do sleep 0.1; done; exit 7');
  await eventually(async () => expect(await client.task(running.id)).toMatchObject({ status: 'running' }));

  disk.fill();
  const queued = await submit('echo ran >> runs');
  await eventually(async () => expect((await client.machines()).machines[0].info.problems.join()).toContain('is full'));
  expect(await client.task(queued.id)).toMatchObject({ status: 'queued' });

  disk.free();
  await submit('touch go');
  await eventually(async () => {
    expect(await client.task(running.id)).toMatchObject({ status: 'failed', exitCode: 7 });
    expect(await client.task(queued.id)).toMatchObject({ status: 'done' });
  });
  expect(readFileSync(join(fleet.workFolder, 'runs'), 'utf8')).toBe('ran\n');
});
