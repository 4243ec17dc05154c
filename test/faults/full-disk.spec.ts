import { openEmbeddedStorage } from '@leeway/database';
import { ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { scripted } from '@leeway/simulation';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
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

describe('a worktree task, when the disk of its repository and its checkout is full', () => {
  let disk;
  const submit = (prompt) =>
    fleet.hub.client.submitTask({ cwd: join(disk.mountPoint, 'shop'), worktree: true, prompt });
  const ended = ({ id }) =>
    eventually(async () => {
      const task = await fleet.hub.client.task(id);
      expect(task.endedAt).not.toBeNull();
      return task;
    });

  beforeAll(async () => {
    disk = await newDisk(4);
    execFileSync('cp', ['-R', ScratchRepository.create().folder, disk.folder]);
    mkdirSync(join(disk.folder, 'worktrees'));
    fleet.addAccount('work');
    const config = { allowedFolders: [disk.mountPoint] };
    // The journal stays on a disk with room, or the agent would start nothing at all.
    const { root, worktrees } = fleet.addHome('server').paths;
    mkdirSync(root, { recursive: true, mode: 0o700 });
    symlinkSync(join(disk.mountPoint, 'worktrees'), worktrees);
    await fleet.addMachine('server', { accounts: ['work'], config, bin: disk.leewayInside() });
  });

  it('is turned down before it starts, and leaves no checkout', async () => {
    disk.fill();
    const task = await ended(await submit('Edit'));
    disk.free();
    expect(task).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/^No git worktree could be made from .*No space left on device/),
      // One that is turned down uses up no attempt, and would go to another machine if there were one.
      attempts: [],
    });
    expect([fleet.vendor.calls('run'), readdirSync(join(disk.folder, 'worktrees'))]).toEqual([[], []]);
  });

  it('fails with its files kept if it fills meanwhile, and a reply commits them', async () => {
    const { id } = await submit(scripted('Edit', { edit: 'page', gate: 'filled' }));
    const page = join(disk.folder, 'worktrees', id, 'page');
    await eventually(() => expect(readFileSync(page, 'utf8')).toBe('Edited on work\n'));
    disk.fill();
    fleet.vendor.openGate('filled');
    const kept = `What is in ${join(disk.mountPoint, 'worktrees', id)} could not be committed, and stays there`;
    expect(await ended({ id })).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining(kept),
      worktree: { stranded: expect.stringContaining(kept) },
      changes: null,
    });
    expect(readFileSync(page, 'utf8')).toBe('Edited on work\n');

    disk.free();
    const reply = await ended(await fleet.hub.client.replyToTask(id, { prompt: 'Go on' }));
    // Each of the session's two runs added a line.
    expect(reply).toMatchObject({ status: 'done', changes: { files: [{ path: 'page', added: 2 }] } });
  });
});
