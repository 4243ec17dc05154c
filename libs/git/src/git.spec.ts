import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '../../../test/support/scratch.js';
import { writtenSince } from './file-times.js';
import {
  changedFiles,
  createBundle,
  discardEdits,
  isDirty,
  nowIn,
  obtain,
  patchBetween,
  Repository,
  snapshot,
  stageAll,
} from './index.js';
import { GIT_ENV, ScratchRepository } from './scratch-repository.fixture.js';

const MIB = 2 ** 20;
const open = ({ folder }: ScratchRepository, trust: 'task' | 'none' = 'task') => Repository.at(folder, GIT_ENV, trust);
const bundleOf = async (from: ScratchRepository, commit = from.head) =>
  (await createBundle(await open(from), commit, ['--remotes'], MIB)) as Buffer;
const receive = async (into: ScratchRepository, commit: string, bundle: Buffer, trust?: 'none') =>
  obtain(await open(into, trust), [commit], { bundles: ['id'], download: async () => bundle });

describe('a repository', () => {
  it('is found from a subfolder, and a plain folder is named as none', async () => {
    const shop = ScratchRepository.create(undefined, { 'apps/wéb/a': '' });
    expect((await Repository.at(shop.path('apps/wéb'), GIT_ENV, 'task')).top).toBe(shop.folder);
    await expect(Repository.at(scratchFolder(), GIT_ENV, 'task')).rejects.toThrow('is not a git repository');
  });

  it('that has been removed is named, and git is not blamed', async () => {
    const shop = ScratchRepository.create();
    const repository = await open(shop);
    rmSync(shop.folder, { recursive: true });
    await expect(repository.commitOf('HEAD')).rejects.toThrow(`${shop.folder} is gone.`);
  });
});

describe('a bundle', () => {
  it('holds only what no remote has, is one that git reads, and a stale clone fetches the rest', async () => {
    const origin = ScratchRepository.create();
    const stale = origin.clone();
    origin.commit({ pushed: randomBytes(100_000) });
    const laptop = origin.clone();
    expect(await bundleOf(laptop)).toBe('empty');

    const commit = laptop.commit({ unpushed: 'new\n' });
    const bundle = await bundleOf(laptop);
    expect(bundle.length).toBeLessThan(1000);
    writeFileSync(join(laptop.folder, '../b'), bundle);
    expect(laptop.git('bundle', 'verify', '../b')).toContain(commit);

    const refs = stale.git('for-each-ref');
    await expect(receive(stale, commit, bundle, 'none')).rejects.toThrow('origin did not give it');
    await receive(stale, commit, bundle);
    expect(stale.filesAt(commit)).toEqual(['README.md', 'pushed', 'unpushed']);
    expect(stale.git('for-each-ref')).toBe(refs);
  });

  it('travels between shallow clones, also where no remote branch marks the edge', async () => {
    const origin = ScratchRepository.create();
    origin.commit({ second: '' });
    const [laptop, other] = [origin.clone(undefined, '--depth=1'), origin.clone(undefined, '--depth=1')];
    laptop.git('remote', 'remove', 'origin');
    const commit = laptop.commit({ third: '' });
    await receive(other, commit, await bundleOf(laptop));
    expect(other.filesAt(commit)).toContain('third');
  });

  it('names the commit that cannot be reached', async () => {
    const laptop = ScratchRepository.create().clone();
    const [needed, commit] = [laptop.head, laptop.commit({ a: '' })];
    const stranger = ScratchRepository.create(undefined, { other: '' });
    await expect(receive(stranger, commit, await bundleOf(laptop))).rejects.toThrow(
      `lacks the commit ${needed.slice(0, 10)}, and it has no remote.`,
    );
  });

  it('is not made past the limit', async () => {
    const laptop = ScratchRepository.create();
    laptop.commit({ large: randomBytes(2 * MIB) });
    expect(await bundleOf(laptop)).toBe('too-large');
  });

  it('is refused if it is damaged, or would write into .git', async () => {
    const origin = ScratchRepository.create();
    const laptop = origin.clone();
    const entry = Buffer.from(laptop.git('rev-parse', 'HEAD:README.md'), 'hex');
    writeFileSync(laptop.path('tree'), Buffer.concat([Buffer.from('100644 .git\0'), entry]));
    const tree = laptop.git('hash-object', '-w', '-t', 'tree', '--literally', 'tree');
    const commit = laptop.git('commit-tree', '-p', 'HEAD', '-m', 'Bad', tree);
    const bundle = await bundleOf(laptop, commit);
    await expect(receive(origin, commit, bundle)).rejects.toThrow('hasDotgit');
    await expect(receive(origin, commit, bundle.subarray(0, -5))).rejects.toThrow();
    await expect(receive(origin, commit, Buffer.from('text'))).rejects.toThrow('not a git bundle');
    expect(await (await open(origin)).commitOf(commit)).toBeNull();
  });
});

describe('staging', () => {
  it('takes odd names, binaries, renames, modes and links just as git add does, and the patch applies', async () => {
    const long = 'line\n'.repeat(50);
    const shop = ScratchRepository.create(undefined, { old: long, run: '', file: '', 'dir/a': 'a', 'x/a': 'a' });
    const base = shop.head;
    const odd = ['-rf', 'new\nline', 'ta\tb', ':(top)*', '"q"', 'é 日本'];
    shop.write({ ...Object.fromEntries(odd.map((name) => [name, `${name}!`])), 'logo.png': Buffer.from([0, 255]) });
    if (process.platform === 'linux') writeFileSync(Buffer.from(`${shop.folder}/caf\xe9`, 'latin1'), 'latin');
    renameSync(shop.path('old'), shop.path('renamed'));
    chmodSync(shop.path('run'), 0o755);
    for (const name of ['file', 'dir']) rmSync(shop.path(name), { recursive: true });
    shop.write({ 'file/inside': 'now a folder' });
    symlinkSync('x', shop.path('dir'));

    const repository = await open(shop);
    const index = readFileSync(shop.path('.git/index'));
    const { tree } = await snapshot(repository, []);
    expect(await isDirty(repository, [])).toBe(true);
    expect(readFileSync(shop.path('.git/index'))).toEqual(index);
    const commit = shop.commit();
    expect(tree).toBe(shop.git('rev-parse', 'HEAD^{tree}'));

    expect(await changedFiles(repository, base, commit)).toEqual(
      expect.arrayContaining([
        ...odd.map((path) => expect.objectContaining({ path, status: 'added' })),
        { path: 'renamed', from: 'old', status: 'renamed', added: 0, removed: 0 },
        { path: 'logo.png', status: 'added', added: null, removed: null },
        { path: 'run', status: 'modified', added: 0, removed: 0 },
        { path: 'dir/a', status: 'deleted', added: 0, removed: 1 },
      ]),
    );
    writeFileSync(join(shop.folder, '../patch'), (await patchBetween(repository, base, commit, MIB)).bytes);
    shop.git('reset', '--hard', base);
    shop.git('apply', '--index', '../patch');
    expect(shop.git('write-tree')).toBe(tree);
    expect(await patchBetween(repository, base, commit, 200)).toMatchObject({ cut: true });
  });

  // As for a repository on a Windows drive, whose worktrees are on WSL's own disk.
  (process.platform === 'linux' ? it : it.skip)('takes a change of case where git is set to ignore case', async () => {
    const shop = ScratchRepository.create(undefined, { 'button.js': 'a', 'views/home.js': 'b' });
    shop.git('config', 'core.ignoreCase', 'true');
    renameSync(shop.path('button.js'), shop.path('Button.js'));
    renameSync(shop.path('views'), shop.path('Views'));
    expect(shop.filesAt((await stageAll(await open(shop), [])).tree)).toEqual(['Button.js', 'Views/home.js']);
  });

  it('takes a conflict as it was left, and a file that was only announced', async () => {
    const shop = ScratchRepository.create(undefined, { both: 'base', gone: 'base' });
    shop.git('switch', '-qc', 'other');
    shop.commit({ both: 'theirs', gone: 'theirs' });
    shop.git('switch', '-q', 'main');
    shop.commit({ both: 'ours', gone: 'ours' });
    expect(() => shop.git('merge', 'other')).toThrow();
    shop.write({ both: 'settled', later: 'text' });
    shop.git('add', '--intent-to-add', 'later');
    rmSync(shop.path('gone'));

    const { tree } = await stageAll(await open(shop), []);
    expect(shop.filesAt(tree).map((name) => [name, shop.git('show', `${tree}:${name}`)])).toEqual([
      ['both', 'settled'],
      ['later', 'text'],
    ]);
    expect(shop.git('write-tree')).toBe(tree);
  });

  it('leaves out what it is told to, and says what git cannot hold', async () => {
    const shop = ScratchRepository.create();
    shop.write({ '.env': 'secret', '.env.example': '', 'modules/a': '', '.GIT/x': '' });
    ScratchRepository.create(shop.path('nested'));
    const repository = await open(shop);
    const { tree, refused } = await stageAll(repository, ['.env', 'modules/']);
    expect(shop.filesAt(tree)).toEqual(['.env.example', 'README.md']);
    expect(refused).toEqual(['nested/', '.GIT/x']);

    shop.write({ 'README.md': 'changed', litter: '' });
    await discardEdits(repository, ['.env']);
    expect(['.env', 'nested/README.md', 'litter'].map((name) => existsSync(shop.path(name)))).toEqual([
      true,
      true,
      false,
    ]);
    expect(readFileSync(shop.path('README.md'), 'utf8')).toBe('A shop\n');
  });

  it('runs no program that the files choose', async () => {
    const shop = ScratchRepository.create();
    const nested = ScratchRepository.create(shop.path('nested'));
    const base = shop.commit();
    const ran = join(shop.folder, '../ran');
    for (const [each, driver] of [
      [shop, 'a=b'],
      [nested, 'inner'],
    ] as const) {
      for (const key of [
        `filter.${driver}.clean`,
        `filter.${driver}.smudge`,
        `diff.${driver}.textconv`,
        'core.fsmonitor',
      ])
        each.git('config', key, `touch ${ran}; cat`);
      each.write({ '.gitattributes': `* filter=${driver} diff=${driver}\n`, 'README.md': 'B shop\n' });
    }
    writeFileSync(shop.path('.git/hooks/post-index-change'), `#!/bin/sh\ntouch ${ran}`, { mode: 0o755 });

    const repository = await open(shop);
    await isDirty(repository, []);
    const { tree } = await stageAll(repository, []);
    expect((await patchBetween(repository, base, tree, MIB)).bytes.toString()).toContain('+B shop');
    await discardEdits(repository, []);
    expect(existsSync(ran)).toBe(false);
    shop.commit({ more: 'so the trap was set' });
    expect(existsSync(ran)).toBe(true);
  });
});

describe('an edit that leaves the size and times that the index recorded', () => {
  /** As new as the index will be, like every file of a checkout that took less than a second. */
  const recorded = new Date(Date.now() + 600_000);
  let shop, repository, checkedOutAtMs;
  const edit = (name: string, text: string) => {
    shop.write({ [name]: text });
    utimesSync(shop.path(name), recorded, recorded);
  };
  const staged = async (name: string, sinceMs?: number) =>
    shop.git('show', `${(await stageAll(repository, [], sinceMs)).tree}:${name}`);

  beforeEach(async () => {
    const files = { first: 'one', ':(top)é*': 'one', 'a/same': 'aaa', 'b/same': 'bbb' };
    shop = ScratchRepository.create(undefined, files);
    shop.git('config', 'core.trustctime', 'false');
    shop.git('config', 'core.checkStat', 'minimal');
    for (const [name, text] of Object.entries(files)) edit(name, text);
    shop.git('update-index', '--refresh');
    repository = await open(shop);
    // Past the tick of the file system's clock in which they were written.
    await sleep(20);
    checkedOutAtMs = await nowIn(repository);
  });

  it.each([true, false])('is staged, time after time (the time of the checkout is known: %s)', async (isKnown) => {
    const sinceMs = isKnown ? checkedOutAtMs : undefined;
    for (const name of ['first', ':(top)é*']) {
      edit(name, 'two');
      expect(await staged(name, sinceMs)).toBe('two');
    }
  });

  it('is staged where two folders changed places, which writes to no file', async () => {
    for (const [from, to] of ['ac', 'ba', 'cb']) renameSync(shop.path(from), shop.path(to));
    expect(await staged('a/same', checkedOutAtMs)).toBe('bbb');
  });

  it('is staged where too many files were written to list them', async () => {
    edit('first', 'two');
    shop.write(Object.fromEntries(Array.from({ length: 100 }, (_, file) => [`${file}`.padEnd(200, 'x'), ''])));
    expect(await writtenSince(repository, checkedOutAtMs)).toBeNull();
    expect(await staged('first', checkedOutAtMs)).toBe('two');
  });

  (process.platform === 'linux' ? it : it.skip)('is the only file that git is asked to read again', async () => {
    edit('first', 'two');
    expect(await writtenSince(repository, checkedOutAtMs)).toEqual(['first']);
    writeFileSync(Buffer.from(`${shop.folder}/caf\xe9`, 'latin1'), 'A name that no argument can hold');
    expect(await writtenSince(repository, checkedOutAtMs)).toBeNull();
  });
});
