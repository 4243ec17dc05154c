import { VERSION } from '@leeway/home/version';
import { scripted } from '@leeway/simulation';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetHub, FleetMachine } from '../support/fleet-member.js';
import { LEEWAY } from '../support/fleet-process.js';
import { MarkedWork } from '../support/marked-work.js';
import { binOf, RELEASE_COMMITS } from './releases.js';

/** One fleet, upgraded a member at a time while it works: a machine, then the hub, then the other machine. */
describe.each(Object.keys(RELEASE_COMMITS))('from release %s', (version) => {
  const bin = binOf(version);
  const fleet = new Fleet();
  const work = new MarkedWork(fleet);
  const cwd = fleet.workFolder;
  const repository = join(cwd, 'repository');
  const backup = join(fleet.folder, 'released.gz');
  const machines: Record<string, FleetMachine> = {};
  let hub: FleetHub;

  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...args], { cwd: repository })
      .toString()
      .trim();
  const shown = async (name: string) => (await hub.client.machines()).machines.find((each) => each.name === name)!;
  const prompt = async (name: string, script: object, more: object) => {
    const request = { cwd, prompt: scripted(`Explain <${name}>`, { seconds: 0, ...script }), ...more };
    work.ids[name] = (await hub.client.submitTask(request)).id;
  };

  async function upgrade(member: FleetHub | FleetMachine) {
    await member.kill('SIGTERM');
    member.bin = undefined;
    await member.start();
    await eventually(async () => {
      for (const name of Object.keys(machines)) expect(await shown(name)).toMatchObject({ load: expect.anything() });
    });
  }

  /** Whatever the release could do, by a hub and an agent of different versions. */
  async function worksOn(machine: string) {
    const named = (name: string) => `${machine}-${name}`;
    await work.start(named('stopped'), { machine });
    await hub.client.stopTask(work.ids[named('stopped')]);
    work.finish(named('command'));
    await work.submit(named('command'), { machine });
    await work.submit(named('worktree'), { machine, cwd: repository, worktree: true, command: ['touch', 'made'] });
    await prompt(named('codex'), {}, { machine, harness: 'codex' });
    await prompt(named('failing'), { end: 'fail' }, { machine, harness: 'codex' });
    await work.doneOnce(named('command'));
    await work.is(named('stopped'), { status: 'stopped' });
    await work.is(named('worktree'), { status: 'done' });
    await work.is(named('codex'), { status: 'done' });
    await work.is(named('failing'), { status: 'failed' });
    await prompt(named('limited'), { end: 'limit' }, { machine, harness: 'claude' });
    await work.is(named('limited'), { status: 'done', attempts: [{ outcome: 'limit' }, { outcome: 'done' }] });
    expect((await hub.client.log(work.ids[named('command')])).text).toContain(`last ${named('command')}`);
    expect(machines[machine].process.stderr).not.toContain('"level":50');
    expect(hub.process.stderr).not.toContain('"level":50');
  }

  beforeAll(async () => {
    mkdirSync(repository);
    git('init', '--quiet');
    git('commit', '--quiet', '--allow-empty', '--message', 'Begin');
    hub = await fleet.addHub({ bin });
    fleet.addAccount('codex', { harness: 'codex', plan: 'pro' });
    for (const name of ['first', 'last']) {
      const accounts = [`${name}-one`, `${name}-two`];
      for (const account of accounts) fleet.addAccount(account, { plan: 'max_20x' });
      const sample = { processors: 32, memoryMiB: 65_536, availableMiB: 60_000 };
      machines[name] = await fleet.addMachine(name, { bin, accounts: [...accounts, 'codex'], sample });
      await work.start(`${name}-running`, { machine: name });
      await work.queueAfter(`${name}-queued`, `${name}-running`);
      await prompt(`${name}-prompt`, { gate: 'upgraded' }, { machine: name, harness: 'codex' });
      await work.is(`${name}-prompt`, { status: 'running' });
    }
    await hub.output(['backup', backup]);
  }, 400_000);
  afterAll(() => fleet.stop());

  it('a new agent works with its hub', async () => {
    await upgrade(machines.first);
    await worksOn('first');
  });

  it('the new command line works with its hub', async () => {
    const run = ['run', '--machine', 'first', '--wait', '--', 'true'];
    for (const args of [['usage'], ['machines'], ['tasks'], ['why', work.ids['first-codex']], ['round'], run]) {
      expect(await hub.output(args, { bin: LEEWAY })).not.toContain('undefined');
    }
  });

  it('the hub takes up its data, with what waits there, and keeps a backup that the release can open', async () => {
    await hub.client.changeMachine('last', { draining: true });
    await work.submit('kept', { machine: 'last' });
    await work.is('kept', { waiting: { reason: 'machine' } });
    const ended = await hub.client.task(work.ids['first-limited']);
    await upgrade(hub);
    expect(await hub.client.task(ended.id)).toMatchObject(ended);

    await hub.client.changeMachine('last', { draining: false });
    work.finish('kept');
    await work.doneOnce('kept');
    const wayBack = await fleet.addHub({ bin, restore: join(hub.paths.hubFolder, `before-${VERSION}.gz`) });
    expect(await wayBack.client.task(ended.id)).toEqual(ended);
    await wayBack.kill();
  });

  it('its agent works with the new hub', async () => {
    await worksOn('last');
    expect(await shown('last')).toMatchObject({ behind: version !== VERSION, info: { version } });
  });

  it('its agent is offered nothing that needs a newer one', async () => {
    const based = {
      cwd: repository,
      worktree: true,
      base: { commit: git('rev-parse', 'HEAD') },
      command: ['touch', 'new'],
    };
    await work.submit('based', based);
    await work.is('based', { status: 'done', machine: 'first', changes: { files: [{ path: 'new' }] } });
    for (const asking of [
      () => work.submit('based-on-last', { ...based, machine: 'last' }),
      () => hub.client.replyToTask(work.ids['last-codex'], { prompt: 'And why?' }),
    ]) {
      await expect(asking()).rejects.toThrow(/[Uu]pgrade/);
    }
  });

  it('its command line works with the new hub', async () => {
    const run = ['run', '--machine', 'last', '--wait', '--', 'true'];
    for (const args of [['usage'], ['machines'], ['tasks'], ['why', work.ids['last-codex']], ['round'], run]) {
      expect(await hub.output(args, { bin })).not.toContain('undefined');
    }
  });

  it('the last machine is upgraded, and what ran and waited all along ends, having started once', async () => {
    await upgrade(machines.last);
    const commands = ['first-running', 'first-queued', 'last-running', 'last-queued'];
    work.finish(...commands);
    fleet.vendor.openGate('upgraded');
    await work.doneOnce(...commands);
    for (const name of commands) {
      expect((await hub.client.log(work.ids[name])).text).toContain(`first ${name}\nlast ${name}\n`);
    }
    for (const name of ['first-prompt', 'last-prompt']) {
      await work.is(name, { status: 'done' });
      expect(fleet.vendor.calls('run').filter(({ text }) => text.includes(`<${name}>`))).toHaveLength(1);
    }
  });

  it('its backup replaces the upgraded data', async () => {
    await hub.kill('SIGTERM');
    await hub.output(['restore', backup, '--replace']);
    await hub.start();
    await work.doneOnce('first-running', 'first-queued', 'last-running', 'last-queued');
  });
});
