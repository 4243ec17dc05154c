import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { scripted } from '@leeway/simulation';
import which from 'which';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { PostgresServer, RedisServer } from '../support/services.js';

const TASKS = 20;
const DEADLINE_MS = 900_000;
/** A git command that only this phase runs. */
const PHASES = { prepare: 'read-tree', collect: 'commit-tree', upload: 'pack-objects' };

/** A git that, once for each trap that is set, stops before that command until it is let go. */
function trapGit({ folder }: FleetMachine) {
  const script = `#!/bin/sh
for word; do
  case $word in *[!a-z-]*) continue;; esac
  if [ -e "${folder}/$word.set" ] && mv "${folder}/$word.set" "${folder}/$word.sprung" 2>/dev/null; then
    until mv "${folder}/$word.go" "${folder}/$word.sprung" 2>/dev/null; do sleep 0.1; done
    rm "${folder}/$word.sprung"
  fi
done
exec ${which.sync('git')} "$@"
`;
  writeFileSync(join(folder, 'bin/git'), script, { mode: 0o755 });
  return (command: string) => {
    const file = (state: string) => join(folder, `${command}.${state}`);
    writeFileSync(file('set'), '');
    return {
      sprung: () => eventually(() => readFileSync(file('sprung')), DEADLINE_MS),
      letGo: () => writeFileSync(file('go'), ''),
    };
  };
}

describe.each(['embedded', 'two hubs'])('a night of worktree tasks, %s', (deployment) => {
  const fleet = new Fleet();
  const servers = [];
  const machines: Record<string, FleetMachine> = {};
  const clones: Record<string, ScratchRepository> = {};
  const ids: string[] = [];
  let origin: ScratchRepository;
  let pushed: string;

  /** The owner's terminal, in the laptop's checkout. */
  const leeway = (args: string[], folder = '') => fleet.hub.output(args, { cwd: clones.laptop.path(folder) });
  const ended = (id: string) =>
    eventually(async () => {
      const task = await fleet.hub.client.task(id, { waitSeconds: 5 });
      expect(task.endedAt).not.toBeNull();
      return task;
    }, DEADLINE_MS);
  async function submit(script: object, ...flags: string[]) {
    const prompt = scripted(`Part ${ids.length}`, { edit: `part-${ids.length}.txt`, burn: 0.1, ...script });
    ids.push((await leeway(['run', '--worktree', ...flags, prompt], 'src')).trim());
    return ids.at(-1)!;
  }

  beforeAll(async () => {
    if (deployment === 'embedded') {
      await fleet.addHub();
    } else {
      servers.push(...(await Promise.all([PostgresServer.start(), RedisServer.start()])));
      const env = { LEEWAY_DATABASE_URL: servers[0].url, LEEWAY_REDIS_URL: servers[1].url };
      for (let count = 0; count < 2; count++) await fleet.addHub({ env });
    }

    origin = ScratchRepository.create(join(fleet.folder, 'origin'), { 'README.md': 'A shop\n' });
    clones.server = origin.clone(join(fleet.folder, 'srv/shop'));
    origin.commit({ 'src/index.js': '1\n' });
    clones.desktop = origin.clone(join(fleet.folder, 'projects/the shop'));
    clones.desktop.git('switch', '-qc', 'experiment');
    clones.desktop.commit({ experiment: '' });
    origin.commit({ 'src/index.js': '2\n' });
    clones.laptop = origin.clone(join(fleet.folder, 'code/shop'));
    clones.laptop.commit({ 'src/unpushed.js': 'Only the laptop has this\n' });
    pushed = origin.git('for-each-ref');

    const check = 'test -e src/unpushed.js && test -e .env && test -e installed && ! test -e experiment';
    const rules = ['--project', 'shop', '--copy', '.env', '--setup', 'touch installed', '--check', check];
    await fleet.hub.output(['allow', clones.laptop.folder, ...rules]);
    for (const [name, { folder }] of Object.entries(clones)) {
      writeFileSync(join(folder, '.env'), `MACHINE=${name}\n`);
      fleet.addAccount(name, { plan: 'max_20x' });
      const hubUrl = fleet.hubs.at(name === 'laptop' ? 0 : -1)!.url;
      machines[name] = await fleet.addMachine(name, { accounts: [name], hubUrl, config: { limits: { ceiling: 3 } } });
      await machines[name].output(['allow', folder, ...rules]);
    }
  }, DEADLINE_MS);

  afterAll(async () => {
    await fleet.stop();
    for (const server of servers) await server.remove();
  });

  it.each(
    Object.entries(PHASES).flatMap(([phase, command]) => ['agent', 'hub'].map((victim) => [victim, phase, command])),
  )(
    'loses nothing to kill -9 of the %s during %s',
    async (victim, _phase, command) => {
      const trap = trapGit(machines.server)(command);
      const id = await submit({}, '--machine', 'server');
      await trap.sprung();
      const killed = victim === 'agent' ? machines.server : fleet.hubs.at(-1)!;
      await killed.kill('SIGKILL');
      // The git that a dead agent left goes on beside the next agent; an agent goes on without its hub.
      if (victim === 'hub') trap.letGo();
      await killed.start();
      if (victim === 'agent') trap.letGo();
      expect(await ended(id)).toMatchObject({ status: 'done', attempts: [{ number: 1 }], check: { passed: true } });
    },
    DEADLINE_MS,
  );

  it(
    'carries the changes to another machine when a limit forces that, and tells its session so',
    async () => {
      for (const name of ['laptop', 'server']) await fleet.hub.client.hold(name);
      const id = await submit({ gate: 'limit' });
      await eventually(() =>
        readFileSync(join(machines.desktop.paths.worktrees, id, `src/part-${ids.length - 1}.txt`)),
      );
      for (const name of ['laptop', 'server']) await fleet.hub.client.release(name);
      while (ids.length < TASKS) await submit({ gate: 'limit' });
      fleet.vendor.useUp('desktop');
      await eventually(async () => expect((await fleet.hub.client.task(id)).attempts[0].outcome).toBe('limit'));
      fleet.vendor.openGate('limit');

      const { attempts, changes } = await ended(id);
      expect(attempts.map(({ machine }) => machine)).toEqual(['desktop', expect.not.stringMatching('desktop')]);
      expect(await leeway(['diff', id])).toContain(`+Edited on desktop\n+Edited on ${attempts[1].machine}\n`);
      expect(
        fleet.vendor.calls('run').findLast(({ text }) => text.includes(changes!.files[0].path.slice(4)))!.text,
      ).toMatch(/on another machine.*were carried here/);
    },
    DEADLINE_MS,
  );

  it(
    'gives all twenty to the laptop while the other machines are off, with nothing pushed and no edit lost',
    async () => {
      const tasks = await Promise.all(ids.map(ended));
      expect(tasks.map(({ status, reason }) => reason ?? status)).toEqual(Array(TASKS).fill('done'));
      for (const name of ['desktop', 'server']) await machines[name].kill();

      const { laptop } = clones;
      const before = [laptop.head, laptop.git('status', '--porcelain', '--branch')];
      await leeway(['pull', ...ids]);
      expect([laptop.head, laptop.git('status', '--porcelain', '--branch')]).toEqual(before);
      for (const id of ids) laptop.git('merge', '-q', '--no-edit', `leeway/${id}`);

      const parts = ids.map((_, index) => `src/part-${index}.txt`);
      expect(laptop.filesAt('HEAD')).toEqual(['README.md', 'src/index.js', 'src/unpushed.js', ...parts].sort());
      for (const [index, { attempts }] of tasks.entries()) {
        const worked = attempts.filter(({ outcome, tokens }) => outcome === 'done' || tokens?.output);
        const lines = readFileSync(laptop.path(parts[index]), 'utf8').trim().split('\n');
        expect(lines).toEqual(expect.arrayContaining(worked.map(({ machine }) => `Edited on ${machine}`)));
        expect(lines.length).toBeLessThanOrEqual(attempts.length);
      }
      expect(origin.git('for-each-ref')).toBe(pushed);
    },
    DEADLINE_MS,
  );

  it(
    'cleans every worktree away afterwards',
    async () => {
      for (const name of ['desktop', 'server']) await machines[name].start();
      await eventually(async () => expect(await leeway(['clean'])).toMatch(/^(\w+: removed \d+ worktrees?\.\n){3}$/));
      for (const [name, machine] of Object.entries(machines)) {
        expect(readdirSync(machine.paths.worktrees).filter((each) => each !== '.trash')).toEqual([]);
        expect(clones[name].git('worktree', 'list').split('\n')).toHaveLength(1);
        expect(existsSync(clones[name].path('.env'))).toBe(true);
      }
    },
    DEADLINE_MS,
  );
});
