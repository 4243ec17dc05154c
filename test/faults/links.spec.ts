import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetHub, FleetMachine } from '../support/fleet-member.js';
import { MarkedWork } from '../support/marked-work.js';
import { freePort } from '../support/services.js';

const fleet = new Fleet();
const work = new MarkedWork(fleet);
let hub: FleetHub;
let laptop: FleetMachine;

beforeAll(async () => {
  hub = await fleet.addHub();
  laptop = await fleet.addMachine('laptop');
});
afterAll(() => fleet.stop());

const shown = async (name: string) => (await hub.client.machines()).machines.find((each) => each.name === name)!;

it('refuses a copied home, tells the owner, runs everything once, and lets the copy join as itself', async () => {
  await work.start('running');
  await work.queueAfter('queued', 'running');
  const copy = fleet.copyOf(laptop, 'copy');
  await copy.start();
  await eventually(() => expect(copy.process.stderr).toContain("This home is a copy of laptop's"));
  expect(await hub.output(['machines'])).toContain('A second agent came as laptop');
  expect((await copy.cli(['doctor'])).stdout).toContain('copy of');

  await copy.output(['join', hub.url, (await hub.client.createJoinKey()).key, '--name', 'copy']);
  await eventually(async () => expect((await shown('copy')).load).not.toBeNull());
  await work.start('own', { machine: 'copy' });
  work.finish('running', 'queued', 'own');
  await work.doneOnce('running', 'queued', 'own');
  await copy.kill();
  await hub.client.removeMachine('copy');
});

it('does not start what was stopped while its agent was frozen', async () => {
  await work.start('before');
  await work.queueAfter('stopped', 'before');
  laptop.process.child.kill('SIGSTOP');
  work.finish('before');
  await Promise.all([hub.client.stopTask(work.ids.stopped), sleep(4000)]);
  laptop.process.child.kill('SIGCONT');
  await work.doneOnce('before');
  await work.is('stopped', { status: 'stopped', startedAt: null });
  expect(work.startsOf('stopped')).toBe(0);
});

it('follows a hub to a new address, with its work', async () => {
  await work.start('moving');
  await hub.kill('SIGTERM');
  hub.credentials.url = `http://127.0.0.1:${await freePort()}`;
  await hub.start();
  const asNew = await laptop.cli(['join', hub.url, (await hub.client.createJoinKey()).key]);
  expect(asNew).toMatchObject({ code: 1, stderr: expect.stringContaining('pass --moved') });
  expect(await laptop.output(['join', hub.url, '--moved'])).toContain(`Linked to ${hub.url} as laptop`);
  work.finish('moving');
  await work.doneOnce('moving');
});

it('learns after a restore how everything ended, and runs nothing again', async () => {
  const backup = join(fleet.folder, 'backup.gz');
  const other = await fleet.addMachine('other');
  await work.start('first', { machine: 'laptop' });
  await work.queueAfter('dependant', 'first');
  await work.start('repeatable', { repeatable: true, machine: 'laptop' });
  for (const name of ['laptop', 'other']) await hub.client.changeMachine(name, { draining: true });
  await work.submit('kept');
  await hub.output(['backup', backup]);

  await hub.client.changeMachine('other', { draining: false });
  await work.submit('later');
  work.finish('first', 'dependant', 'repeatable', 'kept', 'later');
  await work.doneOnce('first', 'repeatable', 'kept', 'later');
  await hub.client.changeMachine('laptop', { draining: false });
  await work.doneOnce('dependant');
  await work.start('unknown', { machine: 'laptop' });

  await Promise.all([hub.kill('SIGTERM'), other.kill()]);
  await hub.output(['restore', backup, '--replace']);
  await hub.start();
  await hub.client.changeMachine('laptop', { draining: false });
  await work.doneOnce('first', 'dependant', 'repeatable');
  await work.is('kept', { waiting: { reason: 'machine', words: expect.stringMatching(/other.*restore/) } });
  await other.start();
  await work.doneOnce('kept', 'later');

  await work.is('unknown', { status: 'running', title: 'unknown', machine: 'laptop' });
  await eventually(async () => expect((await hub.client.log(work.ids.unknown)).text).toContain('first unknown'));
  await hub.client.stopTask(work.ids.unknown);
  await work.is('unknown', { status: 'stopped' });
  await other.kill();
});

it('stops the work of a machine that is removed, having said what it has', async () => {
  await work.start('doomed', { machine: 'laptop' });
  await work.queueAfter('never', 'doomed');
  const { code, stdout, stderr } = await hub.cli(['machines', 'remove', 'laptop']);
  expect({ code, said: stderr + stdout }).toEqual({ code: 0, said: expect.stringMatching(/doomed[^]*Removed laptop/) });
  await work.is('doomed', { status: 'stopped' });
  await work.is('never', { status: 'stopped', startedAt: null });
  await eventually(() => expect(fleet.strays()).toEqual([]));
  expect(work.startsOf('never')).toBe(0);
});
