import { HOUR_MS } from '@leeway/protocol';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { io } from 'socket.io-client';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { serverDatabaseEnv } from '../support/server-database.js';
import { RedisServer } from '../support/services.js';

const fleet = new Fleet();
let redis;
let first;
let second;
let laptop;
let events;
const heard = [];

const hoursAway = (hours) => new Date(Date.now() + hours * HOUR_MS).toISOString();
const accountAt = async (hub, label) =>
  (await hub.client.workerAccounts()).accounts.find((account) => account.label === label);
const machineAt = async (hub, name) => (await hub.client.machines()).machines.find((machine) => machine.name === name);
const ended = async (hub, { id }) => {
  await eventually(async () => expect((await hub.client.task(id, { waitSeconds: 5 })).endedAt).not.toBeNull());
  return hub.client.task(id);
};

async function postingMachine(name) {
  const { token } = await first.client.join({ key: (await second.client.createJoinKey()).key, name });
  return (hub, usedPercent, resetsAt) => {
    const windows = [{ id: 'week', usedPercent, windowMinutes: 10080, resetsAt }];
    const usage = { observedAt: hoursAway(0), windows };
    return hub
      .clientFor(token)
      .report({ accounts: [{ harness: 'codex', identity: name, label: name, plan: 'plus', usage }] });
  };
}

async function refusalOfCopy() {
  const auth = { token: laptop.link.token, protocol: 1, agentId: 'copy' };
  const socket = io(`${first.url}/agents`, { auth, transports: ['websocket'], reconnection: false, forceNew: true });
  const answer = await new Promise((resolve) => socket.on('connect_error', resolve).on('connect', resolve));
  socket.close();
  return answer?.data?.code;
}

beforeAll(async () => {
  redis = await RedisServer.start();
  const env = {
    ...(await serverDatabaseEnv()),
    LEEWAY_REDIS_URL: redis.url,
    LEEWAY_OWNER_TOKEN: 'made-up-owner-token',
  };
  // Together, so that they race to migrate.
  [first, second] = await Promise.all([fleet.addHub({ env }), fleet.addHub({ env })]);
  fleet.addAccount('work');
  laptop = await fleet.addMachine('laptop', { accounts: ['work'], hubUrl: second.url });
  events = io(`${first.url}/events`, { auth: { token: first.credentials.token }, transports: ['websocket'] });
  events.onAny((name, payload) => heard.push({ name, ...payload }));
  await eventually(() => expect(events.connected).toBe(true));
});
afterAll(async () => {
  events?.close();
  await fleet.stop();
  await redis.remove();
});

it('runs a task submitted at one hub on a machine connected to the other', async () => {
  const task = await first.client.submitTask({ cwd: fleet.workFolder, command: ['echo', 'across'] });
  expect(await ended(first, task)).toMatchObject({ status: 'done', machine: 'laptop' });
  expect((await first.client.log(task.id)).text).toContain('across');
  await eventually(() =>
    expect(heard).toContainEqual(expect.objectContaining({ name: 'task.updated', id: task.id, status: 'done' })),
  );
});

it('places each kept task once, though both hubs review the line', async () => {
  await first.client.changeMachine('laptop', { draining: true });
  await eventually(async () => expect((await machineAt(second, 'laptop')).draining).toBe(true));
  const submit = (hub) => hub.client.submitTask({ cwd: fleet.workFolder, command: ['sh', '-c', 'echo ran >>kept'] });
  const tasks = await Promise.all([first, second, first, second].map(submit));
  expect(tasks.map(({ waiting }) => waiting.reason)).toEqual(Array(4).fill('machine'));

  await Promise.all([first, second].map((hub) => hub.client.changeMachine('laptop', { draining: false })));
  for (const task of tasks) expect((await ended(first, task)).attempts).toMatchObject([{ outcome: 'done' }]);
  expect(readFileSync(join(fleet.workFolder, 'kept'), 'utf8')).toBe('ran\n'.repeat(4));
});

it("carries Start now to the other hub's agent", async () => {
  laptop.setSample({ load: 3 });
  await eventually(async () => expect((await machineAt(first, 'laptop')).load.heldBy).toBe('cpu'));
  const task = await first.client.submitTask({ cwd: fleet.workFolder, command: ['true'] });
  await eventually(async () => expect((await first.client.task(task.id)).waiting).toMatchObject({ canStartNow: true }));
  await first.client.startNow(task.id);
  expect(await ended(first, task)).toMatchObject({ status: 'done' });
  laptop.setSample({});
  await laptop.kill('SIGTERM');
  await laptop.start();
});

it('refuses a copy of a home at one hub, while the original is connected to the other', async () => {
  const copy = fleet.copyOf(laptop, 'copy');
  copy.pointAt(first.url);
  await copy.start();
  await eventually(() => expect(copy.process.stderr).toContain("This home is a copy of laptop's"));
  await copy.kill();
  expect(await machineAt(first, 'laptop')).toMatchObject({ connected: true });
});

it('gives a copy no link at a hub that has just started, or is without Redis', async () => {
  await first.kill();
  await first.start();
  expect(await refusalOfCopy()).toBe('link_in_use');

  await redis.stop();
  expect(await refusalOfCopy()).toBe('unavailable');
  await redis.start();
  let code;
  await eventually(async () => expect((code = await refusalOfCopy())).not.toBe('unavailable'));
  expect(code).toBe('link_in_use');
  await eventually(() => expect(events.connected).toBe(true));
});

it('gives a copy no link when Redis restarts while the original is being asked', async () => {
  const watcher = new Redis(redis.url);
  await watcher.subscribe('leeway-request#/agents#');
  laptop.process.child.kill('SIGSTOP');
  const refusal = refusalOfCopy();
  await once(watcher, 'message');
  watcher.disconnect();
  await redis.stop();
  await redis.start();
  const code = await refusal;
  laptop.process.child.kill('SIGCONT');
  expect(code).toBe('unavailable');
});

it('shows a hold, a setting and a revocation at the other hub', async () => {
  const { id, token } = await first.client.createToken({ kind: 'reader', name: 'brief' });
  await second.clientFor(token).whoAmI();
  await first.client.hold('work');
  await first.client.changeSettings({ usage: { runOutWarningHours: 6 } });
  await first.client.revokeToken(id);
  await eventually(async () => {
    expect(await accountAt(second, 'work')).toMatchObject({ held: true });
    expect(await second.client.settings()).toMatchObject({ usage: { runOutWarningHours: 6 } });
    await expect(second.clientFor(token).whoAmI()).rejects.toThrow('revoked');
  });
  await second.client.release('work');
});

it('warns once, though both hubs take the reading and run rounds together', async () => {
  const report = await postingMachine('racing');
  const resetsAt = hoursAway(110);
  await report(first, 10, resetsAt);
  const lead = await first.client.createLead({ name: 'lead' });
  await second.clientFor(lead.token).hire({ account: 'racing' });
  await Promise.all([report(first, 84, resetsAt), report(second, 84, resetsAt)]);
  await Promise.all([report(first, 85, resetsAt), report(second, 85, resetsAt)]);
  await Promise.all([first, second, first, second].map((hub) => hub.client.runRound()));
  expect((await first.client.wakes(lead.id)).wakes.map(({ kind }) => kind)).toEqual(['run-out']);
});

it('books no more between two hubs than one would alone', async () => {
  const seatsTaken = async (name, hubs) => {
    await (
      await postingMachine(name)
    )(first, 97, hoursAway(20));
    await eventually(async () => expect(await machineAt(second, name)).toMatchObject({ status: 'online' }));
    const asks = Array.from({ length: 30 }, (_, index) => hubs[index % hubs.length].client.hire({ machine: name }));
    return (await Promise.allSettled(asks)).filter(({ status }) => status === 'fulfilled').length;
  };
  const alone = await seatsTaken('alone', [first]);
  expect(alone).toBeGreaterThan(0);
  expect(alone).toBeLessThan(30);
  expect(await seatsTaken('shared', [first, second])).toBe(alone);
});

it('loses nothing that it acknowledged while Redis was gone', async () => {
  const runs = join(fleet.workFolder, 'runs');
  await redis.stop();
  await eventually(() => expect(first.client.ready()).rejects.toThrow('Redis'));
  await first.client.hold('racing');
  const task = await first.client.submitTask({ cwd: fleet.workFolder, command: ['sh', '-c', 'echo ran >> runs'] });

  await redis.start();
  expect(await ended(second, task)).toMatchObject({ status: 'done' });
  expect(readFileSync(runs, 'utf8')).toBe('ran\n');
  await eventually(async () => expect(await accountAt(second, 'racing')).toMatchObject({ held: true }));
  await eventually(() => Promise.all([first.client.ready(), second.client.ready()]));
  expect(await first.client.runRound()).toMatchObject({ atRisk: expect.any(Array) });
});

it("finds a dead hub's machine unheard, and takes it on", async () => {
  await second.kill();
  await eventually(async () => expect(await machineAt(first, 'laptop')).toMatchObject({ status: 'unheard' }));
  laptop.pointAt(first.url);
  const task = await first.client.submitTask({ cwd: fleet.workFolder, command: ['true'] });
  expect(await ended(first, task)).toMatchObject({ status: 'done' });
});

it('stops cleanly when asked', async () => {
  await first.kill('SIGTERM');
  expect(await first.process.finished).toMatchObject({ code: 0 });
});
