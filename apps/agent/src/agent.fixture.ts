import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { accountIdOf } from '@leeway/harness/account-id';
import { homePaths } from '@leeway/home/paths';
import type { Assignment, AttemptState, HarnessName, LinkStatus, Work } from '@leeway/protocol';
import { identityOf, SimulatedMachine, simulatedWindow, Vendor, writeJson } from '@leeway/simulation';
import { eventually } from '../../../test/support/eventually.js';
import { processesWorkingIn, SIMULATOR } from '../../../test/support/fleet-process.js';
import { scratchFolder } from '../../../test/support/scratch.js';
import { type RunningAgent, startAgent } from './main.js';
import { ManualClock } from './platform/manual-clock.fixture.js';
import { FakeHub } from './uplink/fake-hub.fixture.js';

type State<Name> = Extract<AttemptState, { state: Name }>;

/** A whole agent in this process, with real child processes, a fake hub, and a clock and sample that tests set. */
export class TestAgent {
  readonly folder = scratchFolder();
  readonly work = join(this.folder, 'work');
  readonly vendor = new Vendor(join(this.folder, 'vendor'));
  readonly machine = new SimulatedMachine(join(this.folder, 'home'), this.vendor, SIMULATOR);
  readonly paths = homePaths(this.machine.env);
  readonly clock = new ManualClock(Date.now());
  readonly sample = { processors: 8, load: 0.1, memoryMiB: 16_384, availableMiB: 12_288, stallPercent: 0 };
  readonly links: LinkStatus[] = [];
  running: RunningAgent | undefined;
  private sequence = 0;

  constructor(readonly hub = new FakeHub()) {
    for (const folder of [this.work, this.vendor.folder]) mkdirSync(folder);
    this.configure({});
  }

  configure(config: object) {
    this.machine.configure({ allowedFolders: [this.work], allowCommands: true, ...config });
  }

  signIn(name: string, harness: 'claude' | 'codex' = 'claude') {
    const windows = [simulatedWindow('session', 0, 4), simulatedWindow('week', 10, 84)];
    this.vendor.add({ name, harness, plan: harness === 'claude' ? 'max_5x' : 'plus', windows });
    this.machine.signIn(name);
  }

  link(more: object = {}) {
    writeJson(this.paths.link, { url: this.hub.url, token: 'made-up', machineId: 'm', name: 'laptop', ...more });
  }

  async start() {
    if (!this.hub.url) {
      await this.hub.start();
      this.link();
    }
    this.running = await startAgent({
      env: this.machine.env,
      bundleFolder: resolve('dist'),
      clock: this.clock,
      sample: () => ({ ...this.sample }),
      onLinkChange: (status) => this.links.push(status),
    });
  }

  async stop() {
    await this.running?.stop();
  }

  async close() {
    await this.stop();
    await this.hub.stop();
    await eventually(() => {
      for (const pid of this.processes()) process.kill(pid, 'SIGKILL');
      expect(this.processes()).toEqual([]);
    });
    expect(this.hub.invalid).toEqual([]);
  }

  processes() {
    return processesWorkingIn(this.work);
  }

  /** Its name is its attempt's id and its title; its task's id is `task-<name>`. By default it runs until finished. */
  assignment(name: string, more: Partial<Assignment> = {}): Assignment {
    return {
      attemptId: name,
      taskId: `task-${name}`,
      batchId: `batch-${name}`,
      parentTaskId: null,
      sequence: ++this.sequence,
      waitedMs: 0,
      title: name,
      lead: null,
      cwd: this.work,
      work: shell(`echo ${name} >>started; until [ -e ${name}.finish ]; do sleep 0.1; done`),
      estimate: { weight: 'medium', uses: ['model'], minutes: 4, touches: [], by: 'rules' },
      after: [],
      worktree: false,
      timeoutSeconds: null,
      memoryLimitMiB: null,
      handOn: null,
      ...more,
    };
  }

  offer(name: string, more: Partial<Assignment> = {}) {
    this.hub.offer(this.assignment(name, more));
  }

  /** Offers it, and resolves to how it ended. */
  async run(name: string, more: Partial<Assignment>) {
    this.offer(name, more);
    return (await this.reaches(name, 'ended')).outcome;
  }

  finish(name: string) {
    writeFileSync(join(this.work, `${name}.finish`), '');
  }

  /** The default commands that really ran, in the order in which they did. */
  started() {
    const file = join(this.work, 'started');
    return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
  }

  reaches<Name extends AttemptState['state']>(name: string, state: Name, more: object = {}) {
    return eventually(() => {
      expect(this.hub.state(name)).toMatchObject({ state, ...more });
      return this.hub.state(name) as State<Name>;
    });
  }

  async waits(name: string, waiting: object) {
    return (await this.reaches(name, 'queued', { waiting })).waiting!;
  }

  /** Lets time pass, a second at a time, until the check holds. */
  advanceUntil<T>(check: () => T) {
    return eventually(async () => {
      await this.clock.advance(1000);
      return check();
    });
  }
}

export function shell(script: string): Work {
  return { kind: 'command', command: ['sh', '-c', script] };
}

/** As the hub knows the simulated account of this name. */
export function idOf(name: string, harness: HarnessName = 'claude'): string {
  const { group, user } = identityOf({ name });
  return accountIdOf({ harness, identity: `${group}:${user}`, label: name }, '');
}

export function prompt(account: string, text: string, more: { harness?: HarnessName } = {}): Work {
  const names = { accountId: idOf(account, more.harness), accountLabel: account, profileLabel: account };
  return { kind: 'harness', harness: 'claude', ...names, model: null, prompt: text, permission: 'edit', ...more };
}
