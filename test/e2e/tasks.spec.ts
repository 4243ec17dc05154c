import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import type { TaskRequest } from '@leeway/protocol';
import { scripted, simulatedWindow } from '@leeway/simulation';
import which from 'which';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';

const fleet = new Fleet();
let laptop: FleetMachine;

beforeAll(async () => {
  await fleet.addHub();
  fleet.addAccount('work', { plan: 'max_20x' });
  fleet.addAccount('spare', { windows: [simulatedWindow('session', 0, 4), simulatedWindow('week', 30, 84)] });
  laptop = await fleet.addMachine('laptop', { accounts: ['work', 'spare'] });
});
afterAll(() => fleet.stop());

const inWork = (name: string) => join(fleet.workFolder, name);
const lines = (name: string) => readFileSync(inWork(name), 'utf8').trim().split('\n');
const until = (file: string) => `until [ -e ${file} ]; do sleep 0.1; done`;
const submit = async (request: Partial<TaskRequest>) =>
  (await fleet.hub.client.submitTask({ cwd: fleet.workFolder, ...request })).id;
const shell = (script: string, more: Partial<TaskRequest> = {}) => submit({ command: ['sh', '-c', script], ...more });
const becomes = (id: string, expected: object) =>
  eventually(async () => {
    const task = await fleet.hub.client.task(id);
    expect(task).toMatchObject(expected);
    return task;
  });
const logOf = (id: string) => fleet.hub.output(['logs', id]);

describe('a task', () => {
  it('runs a command from the terminal to its exit code', async () => {
    const { code, stdout } = await laptop.cli(['run', '--follow', '--', 'sh', '-c', 'echo héllo; exit 3']);
    expect(stdout).toBe('héllo\n');
    expect(code).not.toBe(0);
    expect((await fleet.hub.client.tasks()).tasks[0]).toMatchObject({
      status: 'failed',
      exitCode: 3,
      machine: 'laptop',
    });
  });

  it('is refused outside the allowed folders, and runs once the command in the refusal has been run', async () => {
    const cwd = join(fleet.folder, 'other');
    mkdirSync(cwd);
    const refused = await laptop.cli(['run', '--wait', '--', 'touch', 'ran'], { cwd });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining(`leeway allow ${cwd}`) });
    await laptop.output(['allow', cwd]);
    await laptop.output(['run', '--wait', '--', 'touch', 'ran'], { cwd });
    expect(readdirSync(cwd)).toEqual(['ran']);
  });

  it('is stopped with its whole tree, and what comes after it is skipped', async () => {
    const id = await shell('sleep 600 & touch began; wait');
    const next = await shell('touch never', { after: [id] });
    await becomes(next, { waiting: { reason: 'after' } });
    await eventually(() => expect(existsSync(inWork('began'))).toBe(true));
    await fleet.hub.output(['stop', id]);
    await becomes(id, { status: 'stopped' });
    await becomes(next, { status: 'skipped' });
    await eventually(() => expect(fleet.strays()).toEqual([]));
    expect(existsSync(inWork('never'))).toBe(false);
  });

  it('waits while the processor is busy, and starts when a person says so', async () => {
    laptop.setSample({ load: 2 });
    await eventually(async () => expect((await fleet.hub.client.machines()).machines[0].load?.heldBy).toBe('cpu'));
    const id = await shell('true');
    await becomes(id, { waiting: { reason: 'cpu', canStartNow: true } });
    await fleet.hub.output(['start-now', id]);
    await becomes(id, { status: 'done' });
    // A new agent does not ease back in.
    laptop.setSample({});
    await laptop.kill('SIGTERM');
    await laptop.start();
  });

  it('that meets a limit continues its session on the next account', async () => {
    const id = await submit({ prompt: scripted('Fix the login', { end: 'limit' }) });
    const { attempts } = await becomes(id, { status: 'done' });
    const runs = attempts.map(({ accountChoice, outcome }) => [accountChoice?.account, outcome]);
    expect(runs).toEqual([
      ['work', 'limit'],
      ['spare', 'done'],
    ]);
    expect(fleet.vendor.calls('run').at(-1)?.args).toContain('--resume');
    expect(await logOf(id)).toContain('Continuing the same session on spare.');
  });
});

describe('kill -9', () => {
  it('of both agent and hub loses no exit code, log, answer or order', async () => {
    const command = await shell(`echo before | tee -a runs; ${until('go')}; echo after; exit 7`, { touches: ['one'] });
    const prompt = await submit({ prompt: scripted('Explain the build', { gate: 'go' }) });
    const queued = [];
    for (const name of ['c', 'a', 'b']) queued.push(await shell(`echo ${name} >>runs`, { touches: ['one'] }));
    await becomes(queued[2], { waiting: { reason: 'conflict' } });
    await eventually(async () => expect(await logOf(prompt)).toContain('Making the change'));

    await Promise.all([laptop.kill(), fleet.hub.kill()]);
    writeFileSync(inWork('go'), '');
    fleet.vendor.openGate('go');
    await eventually(() => expect(fleet.strays()).toEqual([]));
    await laptop.start();
    await eventually(() => expect(lines('runs')).toEqual(['before', 'c', 'a', 'b']));
    await fleet.hub.start();

    await becomes(command, { status: 'failed', exitCode: 7, attempts: [{ number: 1 }] });
    await becomes(prompt, { status: 'done', result: 'Simulated: Explain the build', attempts: [{ number: 1 }] });
    for (const id of queued) await becomes(id, { status: 'done' });
    expect(await logOf(command)).toBe('before\nafter\n');
  });

  it('of the agent between its journal and the spawn starts the attempt once', async () => {
    // Making a worktree lies between the two, so a git that kills its caller hits that moment exactly.
    const git = join(laptop.folder, 'bin/git');
    const killOnce = `mkdir ${git}.fired 2>/dev/null && kill -9 $PPID`;
    writeFileSync(git, `#!/bin/sh\n${killOnce}\nexec ${which.sync('git')} "$@"\n`, { mode: 0o755 });
    const cwd = ScratchRepository.create(inWork('repository')).folder;
    const id = await shell(`echo once >>${inWork('between')}`, { worktree: true, cwd });
    await laptop.process.finished;
    expect(existsSync(inWork('between'))).toBe(false);
    await laptop.start();
    await becomes(id, { status: 'done', attempts: [{ number: 1 }] });
    expect(lines('between')).toEqual(['once']);
  });

  it('of the agent by each task as it starts still runs every task once', async () => {
    const pidFile = inWork('agent.pid');
    for (const name of ['x', 'y', 'z']) {
      writeFileSync(pidFile, String(laptop.process.child.pid));
      const id = await shell(`kill -9 "$(cat ${pidFile})"; echo ${name} | tee -a killers`);
      await laptop.process.finished;
      await laptop.start();
      await becomes(id, { status: 'done', exitCode: 0 });
      expect(await logOf(id)).toBe(`${name}\n`);
    }
    expect(lines('killers')).toEqual(['x', 'y', 'z']);
  });

  it('of an agent that could not store a task does not lose the task', async () => {
    const journal = join(laptop.paths.agentFolder, 'journal');
    await eventually(() => rmdirSync(journal));
    const id = await shell('true');
    await becomes(id, { waiting: { words: 'Waiting for disk space' } });
    await laptop.kill();
    await laptop.start();
    await becomes(id, { status: 'done' });
  });

  it("of a task's supervisor makes the task lost, runs it no second time, and leaves no process", async () => {
    const id = await shell('echo began >>lost; exec sleep 600');
    await eventually(() => expect(lines('lost')).toEqual(['began']));
    const { attempts } = await becomes(id, { status: 'running' });
    const supervisor = Number(readFileSync(join(laptop.paths.agentFolder, 'runs', attempts[0].id, 'pid'), 'utf8'));
    process.kill(-supervisor, 'SIGKILL');
    await becomes(id, { status: 'lost', attempts: [{ outcome: 'lost' }] });
    await eventually(() => expect(fleet.strays()).toEqual([]));
    expect(lines('lost')).toEqual(['began']);
  });
});
