import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { artifactIdOf } from '@leeway/client/artifacts';
import { createBundle, obtain, Repository } from '@leeway/git';
import { GIT_ENV, ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { type Assignment, type Changes, LIMITS, type WorktreeOrder } from '@leeway/protocol';
import { scripted } from '@leeway/simulation';
import { eventually } from '../../../../test/support/eventually.js';
import { prompt, shell, TestAgent } from '../agent.fixture.js';

const agent = new TestAgent();
let [origin, laptop, shop]: ScratchRepository[] = [];
let count = 0;

beforeAll(async () => {
  agent.signIn('work');
  agent.signIn('spare');
  await agent.start();
});
afterAll(() => agent.close());

/** The laptop has submitted from its own clone, and `shop` is this machine's. */
beforeEach(() => {
  origin = ScratchRepository.create(undefined, { 'app/notes': 'one\n', '.gitignore': 'node_modules\n' });
  [laptop, shop] = [origin.clone(), origin.clone(join(agent.work, `shop ${++count}`))];
});

async function setRules(rules: object) {
  agent.configure({ projects: { shop: shop.folder }, worktrees: { shop: rules } });
  await agent.clock.advance(2000);
}

async function sent(repository = laptop) {
  const [commit, opened] = [repository.head, await Repository.at(repository.folder, GIT_ENV, 'owner')];
  const bundle = await createBundle(opened, commit, ['--remotes'], LIMITS.bundleBytes);
  if (typeof bundle === 'string') return { commit };
  agent.hub.artifacts.stored.set(artifactIdOf(bundle), bundle);
  return { commit, bundle: artifactIdOf(bundle) };
}

function task(work: string | Assignment['work'], order: Partial<WorktreeOrder> = {}, more: Partial<Assignment> = {}) {
  const worktreeOrder = {
    id: `w${count}`,
    base: null,
    subfolder: null,
    after: [],
    changes: null,
    incomplete: false,
    ...order,
  };
  return {
    cwd: shop.folder,
    worktree: true,
    worktreeOrder,
    work: typeof work === 'string' ? shell(work) : work,
    ...more,
  };
}

const named = (name: string) => `${name}${count}`;
const run = (name: string, ...what: Parameters<typeof task>) => agent.run(named(name), task(...what));
const folderOf = (id = `w${count}`) => join(agent.paths.worktrees, id);
const lastPrompt = () => agent.vendor.calls('run').at(-1)!.text;
const remove = async (removal: object = {}) => {
  const asked = { id: `w${count}`, busy: false, stored: [], dryRun: false, ...removal };
  return (await agent.hub.socket!.emitWithAck('worktree.remove', asked)).answer.keptBecause;
};

/** As the laptop would get it, from the hub alone. */
async function pulled({ commit, bundles }: Changes, path?: string) {
  const download = async (id: string) => agent.hub.artifacts.stored.get(id)!;
  await obtain(await Repository.at(laptop.folder, GIT_ENV, 'owner'), [commit], { bundles: bundles!, download });
  return path ? laptop.git('show', `${commit}:${path}`) : laptop.filesAt(commit);
}

describe('a worktree', () => {
  it("starts from the submitter's unpushed commit, outside the repository, and its changes come back", async () => {
    shop.git('switch', '-qc', 'something-else');
    laptop.commit({ 'app/notes': 'unpushed\n' });
    writeFileSync(shop.path('.git/hooks/post-checkout'), `#!/bin/sh\ntouch ${agent.folder}/hooked`, { mode: 0o755 });
    const base = await sent();
    const { kind, worktree } = await run('a', 'git branch --show-current >>notes', { base, subfolder: 'app' });

    expect(kind).toBe('done');
    const files = [{ path: 'app/notes', status: 'modified', added: 1, removed: 0 }];
    expect(worktree).toMatchObject({ changes: { base: base.commit, branch: `leeway/w${count}`, files }, notes: [] });
    expect(await pulled(worktree!.changes!, 'app/notes')).toBe(`unpushed\nleeway/w${count}`);
    expect(agent.hub.artifacts.stored.get(worktree!.changes!.patch!.id)!.toString()).toContain(`+leeway/w${count}`);
    expect(readdirSync(shop.folder).sort()).toEqual(['.git', '.gitignore', 'app']);
    expect(existsSync(join(agent.folder, 'hooked'))).toBe(false);
  });

  it("from a hub of 0.1.0 starts from this machine's HEAD, and is found again by the next attempt", async () => {
    const old = { cwd: shop.path('app'), worktree: true, taskId: named('old'), work: shell('echo more >>notes') };
    await agent.run(named('a'), old);
    await agent.run(named('b'), old);
    expect(shop.git('show', `leeway/${named('old')}:app/notes`)).toBe('one\nmore\nmore');
  });

  it('that 0.1.0 made is used where it lies, with what was left in it', async () => {
    const old = shop.path(`.leeway-worktrees/w${count}`);
    shop.git('worktree', 'add', '-qb', `leeway/w${count}`, old);
    writeFileSync(join(old, 'before'), 'the upgrade');
    const { worktree } = await run('a', 'touch after');
    expect(worktree!.changes!.files.map(({ path }) => path)).toEqual(['after', 'before']);
  });

  it('cannot be had outside a repository, or with no commit', async () => {
    expect(await run('a', 'true', {}, { cwd: agent.work })).toEqual({
      kind: 'failed',
      reason: expect.stringContaining('is not a git repository'),
    });
    const empty = ScratchRepository.create(join(agent.work, 'empty'), {});
    expect((await run('b', 'true', {}, { cwd: empty.folder })).reason).toContain('no commit yet');
  });

  it('whose base is out of reach is turned down', async () => {
    const commit = laptop.commit({ unsent: '' });
    expect(await run('a', 'true', { base: { commit } })).toEqual({
      kind: 'refused',
      reason: expect.stringContaining(`lacks the commit ${commit.slice(0, 10)}`),
    });
  });

  it('waits for a hub in trouble to give its base, until it is stopped', async () => {
    laptop.commit({ unpushed: '' });
    const base = await sent();
    Object.assign(agent.hub.artifacts, { refusal: { status: 503, detail: 'Away.' }, refused: 0 });
    agent.offer(named('a'), task('true', { base }));
    agent.offer(named('b'), task('test -e unpushed', { base, id: named('other') }));
    await eventually(() => expect(agent.hub.artifacts.refused).toBeGreaterThan(1));
    agent.hub.want('stop', named('a'));
    await agent.reaches(named('a'), 'ended', { outcome: { kind: 'stopped' } });
    agent.hub.artifacts.refusal = null;
    await agent.reaches(named('b'), 'ended', { outcome: { kind: 'done' } });
  });

  it('that was half made is made again', async () => {
    shop.git('worktree', 'add', '-q', '--detach', '--lock', folderOf());
    rmSync(join(folderOf(), 'app'), { recursive: true });
    mkdirSync(join(agent.paths.agentFolder, `worktrees/w${count}`));
    writeFileSync(join(agent.paths.agentFolder, `worktrees/w${count}/disposable`), '');
    expect(await run('a', 'test -e app/notes')).toMatchObject({ kind: 'done', worktree: { changes: null } });
  });

  it('has its submodules, and says what it lacks', async () => {
    for (const name of ['filled', 'absent'])
      origin.git('submodule', 'add', '-q', ScratchRepository.create().folder, name);
    origin.commit({ '.gitattributes': '*.psd filter=lfs\n', 'logo.psd': 'pointer' });
    shop = origin.clone(join(agent.work, 'shallow'), '--depth=1');
    shop.git('submodule', 'update', '--init', '-q', 'filled');
    shop.write({ 'node_modules/a': '' });
    const outcome = await run('a', 'cat filled/README.md >copy && echo edit >>filled/README.md && touch absent/new');
    expect(outcome).toMatchObject({ kind: 'done', worktree: { changes: { files: [{ path: 'copy', added: 1 }] } } });
    expect(outcome.worktree!.notes.join()).toMatch(
      /submodule absent.*shallow clone.*LFS files, such as logo.psd.*ignores in .*: node_modules\//,
    );
    expect(outcome.reason).toContain(`absent/, filled/, which stays in ${folderOf()}`);
    expect(await remove({ stored: [outcome.worktree!.changes!.commit] })).toBe(
      'It has work that no commit holds, in absent/, filled/.',
    );
  });

  it('is a folder that its children may work in', async () => {
    await run('a', 'true');
    expect((await agent.run(named('child'), { cwd: folderOf(), work: shell('true') })).kind).toBe('done');
    expect((await agent.run(named('root'), { cwd: agent.paths.worktrees })).kind).toBe('refused');
  });

  it('follows no link out of itself', async () => {
    symlinkSync(agent.folder, laptop.path('out'));
    laptop.commit();
    const { kind, reason } = await run('a', 'true', { base: await sent(), subfolder: 'out' });
    expect([kind, reason]).toEqual(['failed', expect.stringContaining('is a link or a file in this commit')]);
  });
});

describe('the changes', () => {
  it('are kept when it fails, is stopped or runs out of time', async () => {
    const kept = { worktree: { changes: { files: [{ path: 'begun' }] } } };
    expect(await run('a', 'touch begun; exit 3')).toMatchObject({ kind: 'failed', exitCode: 3, ...kept });
    agent.offer(named('b'), task('touch begun; sleep 600', { id: named('b') }));
    agent.offer(named('c'), task('touch begun; sleep 600', { id: named('c') }, { timeoutSeconds: 30 }));
    for (const name of ['b', 'c']) await eventually(() => readFileSync(join(folderOf(named(name)), 'begun')));
    agent.hub.want('stop', named('b'));
    await agent.reaches(named('b'), 'ended', { outcome: { kind: 'stopped', ...kept } });
    await agent.clock.advance(30_000);
    await agent.reaches(named('c'), 'ended', { outcome: { kind: 'timed-out', ...kept } });
  });

  it("are seen where the owner's git is set to assume that no file changes", async () => {
    shop.git('config', 'core.ignoreStat', 'true');
    const { worktree } = await run('a', 'echo two >app/notes');
    expect(await pulled(worktree!.changes!, 'app/notes')).toBe('two');
  });

  it("keep the task's own commits, whatever it did to .git", async () => {
    const commit = 'git -c user.name=T -c user.email=t@example.test commit -qam';
    const redirect = `rm .git; git init -q; git config core.fsmonitor 'touch ${agent.folder}/ran'`;
    const { worktree } = await run('a', `echo two >>app/notes; ${commit} Mine; touch left; ${redirect}`);
    await pulled(worktree!.changes!);
    expect(laptop.git('log', '--format=%s', worktree!.changes!.commit).split('\n')).toEqual([
      named('a'),
      'Mine',
      'Change',
    ]);
    expect(new ScratchRepository(folderOf()).git('status', '--porcelain')).toBe('');
    expect(existsSync(join(agent.folder, 'ran'))).toBe(false);
  });

  it('go on from another machine, whose session is told what was carried', async () => {
    const base = await sent();
    const commit = laptop.commit({ log: 'Begun elsewhere\n' });
    const changes = { base: base.commit, commit, bundles: [(await sent()).bundle!] };
    const handOn = {
      attemptId: 'elsewhere',
      harness: 'claude',
      profileLabel: 'x',
      sessionId: null,
      progress: '',
    } as const;
    const work = prompt('work', scripted('Go', { seconds: 0, edit: 'log' }));
    const { worktree } = await run('a', work, { base, changes }, { handOn });
    expect(worktree!.changes!.base).toBe(base.commit);
    expect(await pulled(worktree!.changes!, 'log')).toBe('Begun elsewhere\nEdited on work');
    expect(lastPrompt()).toMatch(/on another machine.*were carried here/);

    await run('b', work, { base, id: named('b'), incomplete: true }, { handOn });
    expect(lastPrompt()).toMatch(/No changes were carried here. The last session was lost/);
  });

  it('of a lost attempt are set aside when the work comes back from elsewhere', async () => {
    const base = await sent();
    const lost = (await run('a', 'touch lost', { base })).worktree!.changes!.commit;
    const commit = laptop.commit({ elsewhere: '' });
    const changes = { base: base.commit, commit, bundles: [(await sent()).bundle!] };
    const { worktree } = await run('b', 'touch last', { base, changes });
    expect(worktree!.changes!.files.map(({ path }) => path)).toEqual(['elsewhere', 'last']);
    expect(shop.git('rev-parse', `leeway/w${count}-${lost.slice(0, 7)}`)).toBe(lost);
  });

  it('never move a branch that the owner has checked out', async () => {
    const first = (await run('a', 'touch first')).worktree!.changes!;
    new ScratchRepository(folderOf()).git('switch', '-q', '--detach');
    shop.git('switch', '-q', first.branch);
    const { worktree } = await run('b', 'touch second', { changes: first });
    expect(worktree!.changes!.fileCount).toBe(2);
    expect([shop.head, shop.git('status', '--porcelain')]).toEqual([first.commit, '']);
  });

  it('are what a later task starts from, merged, before the hub has heard of them', async () => {
    const after = (...names: string[]) => names.map((name) => ({ id: named(name), changes: null }));
    for (const [name, script] of [
      ['a', 'echo a >a'],
      ['b', 'echo b >b'],
      ['c', 'echo c >a'],
    ])
      await run(name, script, { id: named(name) });
    const { worktree } = await run('d', 'cat a b >both', { after: after('a', 'b') });
    expect(worktree!.changes!.files).toMatchObject([{ path: 'both', added: 2 }]);
    expect(await pulled(worktree!.changes!)).toEqual(expect.arrayContaining(['a', 'b', 'both']));
    expect((await run('e', 'true', { id: named('e'), after: after('a', 'c') })).reason).toContain(
      'they conflict in a.',
    );
  });

  it('stay on the machine past the limit, and the task says where', async () => {
    writeFileSync(join(agent.folder, 'large'), randomBytes(LIMITS.bundleBytes));
    shop.git('config', 'core.compression', '0');
    const { kind, reason, worktree } = await run('a', `mv ${agent.folder}/large .`);
    expect([kind, worktree!.changes!.bundles, worktree!.changes!.patch!.cut]).toEqual(['done', null, true]);
    expect(reason).toBe(
      `The changes stay on the branch leeway/w${count} of ${shop.folder}, on laptop: they pass the limit of 64 MiB for a bundle.`,
    );
    expect(await remove()).toBe('Its commits are not at the hub, nor on any other branch.');
  });

  it('that git cannot commit fail the task, and stay where they are', async () => {
    const { kind, reason } = await run('a', `touch mine; mv '${shop.folder}/.git/objects' '${shop.folder}/gone'`);
    expect([kind, reason]).toEqual([
      'failed',
      expect.stringContaining(`What is in ${folderOf()} could not be committed`),
    ]);
    expect(await remove()).not.toBeNull();
    expect(existsSync(join(folderOf(), 'mine'))).toBe(true);
  });
});

describe("a project's rules", () => {
  it('copy files in and set up once, and neither is ever committed', async () => {
    shop.write({ '.env': 'SECRET=1\n', 'app/local.json': '{}' });
    await setRules({
      copy: ['.env', 'app', 'missing'],
      setup: 'echo installing; mkdir node_modules built; touch built/x',
    });
    const sneak = 'git add -f .env && git -c user.name=T -c user.email=t@example.test commit -qm Oops';
    const { kind, worktree } = await run(
      'a',
      `echo working; test -d node_modules && cat app/local.json >seen && ${sneak}`,
    );
    expect(kind).toBe('done');
    expect(await pulled(worktree!.changes!)).toEqual(['.gitignore', 'app/notes', 'seen']);
    expect(laptop.git('log', '--format=%s', worktree!.changes!.commit)).not.toContain('Oops');
    expect(worktree!.notes.join()).toMatch(/It lacks missing.*Set-up made built\//);
    expect(agent.hub.log(named('a'))).toMatch(/^\[leeway\] Working in .*Setting up: .*\ninstalling\nworking\n$/s);
    expect((await run('b', 'test -e .env')).kind).toBe('done');
    expect(agent.hub.log(named('b'))).not.toContain('installing');
  });

  it("keep what the task adds to set-up's folders, and never clean away what it adds to a copied one", async () => {
    shop.write({ 'private/key': 'secret' });
    await setRules({ copy: ['private'], setup: 'mkdir built; touch built/x private/cache' });
    const { worktree } = await run('a', 'echo work >built/mine; echo work >private/mine');
    expect(await pulled(worktree!.changes!)).toEqual(['.gitignore', 'app/notes', 'built/mine']);
    expect(worktree!.stranded).toContain(`private/mine, which stays in ${folderOf()}`);

    const stored = [worktree!.changes!.commit];
    renameSync(join(folderOf(), 'private/mine'), join(folderOf(), 'private/renamed'));
    expect(await remove({ stored })).toBe('It has work that no commit holds, in private/renamed.');
    rmSync(join(folderOf(), 'private/renamed'));
    expect(await remove({ stored })).toBeNull();
  });

  it.each([undefined, 'echo PORT=1 >>.env'])(
    "never clean away a task's edit to a copied file, even one that git ignores (set-up: %s)",
    async (setup) => {
      shop.write({ '.env': 'SECRET=1\n', 'private/key': 'secret', 'node_modules/cache': '' });
      writeFileSync(shop.path('.git/info/exclude'), '.env\n');
      await setRules({ copy: ['.env', 'private', 'node_modules'], setup });
      const untouched = await run('a', 'cat .env private/key; echo more >node_modules/cache');
      expect([untouched.worktree!.stranded, await remove({ dryRun: true })]).toEqual([null, null]);

      const { worktree } = await run('b', 'echo NEW=2 >>.env; echo other >private/key');
      expect(worktree).toMatchObject({ changes: null, stranded: expect.stringContaining('.env, private/key, which') });
      expect(await remove()).toBe('It has work that no commit holds, in .env, private/key.');
      for (const name of ['.env', 'private/key']) rmSync(join(folderOf(), name));
      expect(await remove()).toBeNull();
    },
  );

  it('fail a task whose set-up fails, before it runs', async () => {
    await setRules({ setup: 'touch half; exit 7' });
    expect(await run('a', 'touch ran')).toMatchObject({
      kind: 'failed',
      reason: 'The set-up command `touch half; exit 7` failed, with exit code 7.',
      worktree: { changes: null },
    });
    expect(existsSync(join(folderOf(), 'ran'))).toBe(false);
  });

  it('give the same session one more turn when the check fails', async () => {
    await setRules({ check: 'touch coverage; echo "lines: $(grep -c . log)"; test "$(grep -c . log)" = 2' });
    const outcome = await run('a', prompt('work', scripted('Go', { seconds: 0, edit: 'log' })));
    expect(outcome).toMatchObject({
      kind: 'done',
      worktree: { check: { passed: true, runs: 2 }, changes: { files: [{ path: 'log', added: 2 }] } },
    });
    expect(lastPrompt()).toMatch(/^The project's check failed.*lines: 1/s);
    expect(agent.hub.log(named('a'))).toMatch(
      /Checking.*lines: 1.*one more turn.*the same session.*Checking.*lines: 2\n$/s,
    );
    expect(await remove({ stored: [outcome.worktree!.changes!.commit] })).toBeNull();
  });

  it('fail the task when the check fails again, with its changes kept', async () => {
    await setRules({ check: 'echo broken; false' });
    const outcome = await run('a', prompt('work', scripted('Go', { seconds: 0, edit: 'log' })));
    expect(outcome).toMatchObject({
      kind: 'failed',
      reason: 'The check `echo broken; false` failed, with exit code 1.',
      worktree: { check: { passed: false, runs: 2, output: 'broken\n' }, changes: { fileCount: 1 } },
    });
    expect(outcome.resumed).toBeUndefined();
    expect((await run('b', prompt('work', scripted('Look', { seconds: 0 }), { permission: 'read-only' }))).kind).toBe(
      'done',
    );
  });

  it('do not run a task on an account that signed in to its profile during the set-up', async () => {
    const go = join(agent.folder, 'switched');
    const isReported = (name: string) => () => expect(JSON.stringify(agent.hub.reports)).toContain(`${name}@`);
    await eventually(isReported('spare'));
    await setRules({ setup: `echo installing; until [ -e ${go} ]; do sleep 0.1; done` });
    agent.offer(named('a'), task(prompt('spare', 'Fix it')));
    await eventually(() => expect(agent.hub.log(named('a'))).toContain('\ninstalling'));
    agent.vendor.add({ ...agent.vendor.account('spare'), name: 'other' });
    agent.machine.signIn('other', 'spare');
    await agent.advanceUntil(isReported('other'));
    writeFileSync(go, '');

    await agent.reaches(named('a'), 'ended', { outcome: { kind: 'signed-out', setAside: 'profile' } });
    expect(agent.vendor.calls('run').map(({ account }) => account)).not.toContain('other');
  });

  it('hold a check until the machine has room, and it outlives the agent', async () => {
    const [go, started] = [join(agent.folder, 'go'), join(agent.folder, 'checks')];
    await setRules({
      check: `echo once >>${started}; echo before; until [ -e ${go} ]; do sleep 0.1; done; echo after`,
    });
    agent.offer(named('a'), task(`echo work; touch edit; until [ -e ${go}.work ]; do sleep 0.1; done`));
    await eventually(() => readFileSync(join(folderOf(), 'edit')));
    agent.sample.availableMiB = 10;
    await agent.advanceUntil(() => expect(agent.hub.reports.at(-1)?.load?.heldBy).toBe('memory'));
    writeFileSync(`${go}.work`, '');
    await eventually(() =>
      expect(readFileSync(join(agent.paths.agentFolder, `journal/${named('a')}.json`), 'utf8')).toContain(
        '"name":"check"',
      ),
    );
    await agent.clock.advance(10_000);
    expect(existsSync(started)).toBe(false);

    agent.sample.availableMiB = 12_288;
    await agent.advanceUntil(() => readFileSync(started));
    await agent.stop();
    await agent.start();
    writeFileSync(go, '');
    await agent.reaches(named('a'), 'ended', {
      outcome: { kind: 'done', worktree: { check: { passed: true, runs: 1 } } },
    });
    expect(readFileSync(started, 'utf8')).toBe('once\n');
    expect(agent.hub.log(named('a'))).toMatch(/\nwork\n\[leeway\] Checking: .*\nbefore\nafter\n$/);
  });
});

describe('cleaning', () => {
  it('removes only a worktree whose commits are safe elsewhere, and a reply makes it again', async () => {
    const changes = (await run('a', 'touch mine')).worktree!.changes!;
    const stored = [changes.commit];
    expect(await remove({ stored, busy: true })).toBe('A task is using it.');
    writeFileSync(join(folderOf(), 'by hand'), '');
    expect(await remove({ stored })).toBe('It has uncommitted work.');
    rmSync(join(folderOf(), 'by hand'));
    expect(await remove()).toContain('not at the hub');
    shop.git('merge', '-q', changes.branch);
    expect([await remove({ dryRun: true }), existsSync(folderOf())]).toEqual([null, true]);
    expect([await remove(), existsSync(folderOf())]).toEqual([null, false]);
    expect(shop.git('worktree', 'list').split('\n')).toHaveLength(1);

    await run('b', 'cat mine >again', { changes });
    expect(shop.filesAt(changes.branch)).toEqual(expect.arrayContaining(['mine', 'again']));
  });

  it('leaves whole a worktree that its owner has moved', async () => {
    await run('a', 'true');
    const moved = new ScratchRepository(join(agent.work, 'moved'));
    shop.git('worktree', 'move', folderOf(), moved.folder);
    const commit = moved.commit({ mine: '' });
    expect(await remove()).toBeNull();
    expect(moved.head).toBe(commit);
  });
});
