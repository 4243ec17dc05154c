import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scripted } from '@leeway/simulation';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();

beforeAll(async () => {
  await fleet.addHub();
  fleet.addAccount('work', { plan: 'max_20x' });
  fleet.addAccount('home');
  await fleet.addMachine('mini', { accounts: ['work', 'home'], config: { limits: { ceiling: 1 } } });
});
afterAll(() => fleet.stop());

const leeway = async (...args: string[]) => (await fleet.hub.output(args)).trim();
const becomes = (id: string, expected: object) =>
  eventually(async () => {
    const task = await fleet.hub.client.task(id);
    expect(task).toMatchObject(expected);
    return task;
  });

it('keeps thirty prompts for one place in the line, and starts a high one next', async () => {
  const { client } = fleet.hub;
  const ids: string[] = [];
  for (let number = 0; number < 30; number++) {
    const prompt = scripted(`Think about part ${number}`, { gate: number === 0 ? 'first' : 'never', seconds: 0 });
    ids.push((await client.submitTask({ cwd: fleet.workFolder, prompt })).id);
    if (number === 0) await becomes(ids[0], { status: 'running' });
  }
  const high = await leeway('run', '--priority', 'high', scripted('Urgent', { gate: 'never', seconds: 0 }));
  await becomes(high, { machine: 'mini', waiting: { reason: 'room' } });

  expect((await client.hires()).hires).toHaveLength(4);
  const line = (await client.tasks({ order: 'line' })).tasks;
  expect(line.map(({ id }) => id)).toEqual([high, ...ids.slice(1)]);
  expect(new Set(line.map(({ waiting }) => waiting.reason))).toEqual(new Set(['room']));
  const listed = await leeway('tasks');
  expect(listed.match(/^task_\w+/gm)).toEqual([ids[0], high, ...ids.slice(1)]);
  expect(listed).toMatch(/In the line for a place on mini · likely in about/);

  fleet.vendor.openGate('first');
  await becomes(high, { status: 'running' });
  await leeway('start-now', ids[29]);
  await becomes(ids[29], { status: 'running' });
  await leeway('stop', ...ids.slice(1).reverse(), high);
  await eventually(async () => expect((await client.hires()).hires).toEqual([]));
});

it('makes one task of a submission that is sent twice, and starts it early when told', async () => {
  const submit = () => leeway('run', '--at', '2099-01-01 10:00', '--idempotency-key', 'nightly ✓', '--', 'true');
  const id = await submit();
  expect(await submit()).toBe(id);
  expect(await leeway('tasks', '--search', id)).toMatch(/Starts at 2099-01-01T10:00:00.000Z, as asked · in /);
  expect(await leeway('priority', 'high', id)).toBe(`${id} is now high: true`);
  await leeway('start-now', id);
  await becomes(id, { status: 'done' });
});

it('retries what failed, with what was skipped behind it, once', async () => {
  const build = await leeway('run', '--', 'test', '-e', 'mended');
  const ship = await leeway('run', '--after', build, '--', 'sh', '-c', 'echo shipped >> shipped');
  await becomes(ship, { status: 'skipped' });
  writeFileSync(join(fleet.workFolder, 'mended'), '');

  const [retry] = (await fleet.hub.json(['retry', '--failed'])).tasks;
  await becomes(retry.broughtBack[0].id, { status: 'done', continues: { taskId: ship } });
  expect(readFileSync(join(fleet.workFolder, 'shipped'), 'utf8')).toBe('shipped\n');
  expect((await fleet.hub.cli(['retry', '--failed'])).stderr).toMatch(/No task has failed/);
});

it('continues a session with a reply, on another account', async () => {
  const first = await becomes(await leeway('run', scripted('Explain the login', { seconds: 0 })), { status: 'done' });
  await leeway('hold', first.accountChoice.accountId);
  const reply = await fleet.hub.json(['reply', first.id, scripted('And the logout', { seconds: 0 }), '--wait']);
  expect(reply).toMatchObject({ status: 'done', attempts: [{ sessionId: first.attempts[0].sessionId }] });
  expect(reply.accountChoice.accountId).not.toBe(first.accountChoice.accountId);
});
