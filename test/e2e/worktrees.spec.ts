import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ScratchRepository } from '@leeway/git/scratch-repository.fixture';
import { scripted } from '@leeway/simulation';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import type { FleetMachine } from '../support/fleet-member.js';
import { LEEWAY } from '../support/fleet-process.js';

const fleet = new Fleet();
let machine: FleetMachine;
/** The owner's checkout, where no agent runs, and the machine's own clone. */
let [laptop, clone]: ScratchRepository[] = [];

const cli = (args: string[], cwd = laptop.folder) => fleet.hub.cli(args, { cwd });
const editing = (file: string) => scripted('Edit', { edit: file });
const ended = (id: string) =>
  eventually(async () => {
    const task = await fleet.hub.client.task(id, { waitSeconds: 5 });
    expect(task.endedAt).not.toBeNull();
    return task;
  });
async function run(args: string[], cwd?: string) {
  const { stdout, stderr } = await cli(args, cwd);
  if (stdout === '') throw new Error(stderr);
  return { ...(await ended(stdout.trim())), stderr };
}

beforeAll(async () => {
  const origin = ScratchRepository.create(join(fleet.folder, 'origin'));
  [laptop, clone] = ['laptop', 'clone'].map((name) => origin.clone(join(fleet.folder, name)));
  laptop.commit({ 'apps/web/index.js': 'unpushed\n' });
  await fleet.addHub();
  fleet.addAccount('work', { plan: 'max_20x' });
  machine = await fleet.addMachine('server', { accounts: ['work'], config: { projects: { shop: clone.folder } } });
  await fleet.hub.output(['allow', laptop.folder, '--project', 'shop', '--copy', './.env']);
});
afterAll(() => fleet.stop());

it('a task goes out from a subfolder, takes a reply, and comes back to a branch that is never clobbered', async () => {
  const { id, changes } = await run(['run', '--worktree', editing('page')], laptop.path('apps/web'));
  expect(changes).toMatchObject({ base: laptop.head, files: [{ path: 'apps/web/page' }] });
  expect((await cli(['diff', id])).stdout).toBe(await fleet.hub.client.diff(id));
  expect((await cli(['diff', id, '--stat'])).stdout).toMatch(
    /added +\+1 −0 +apps\/web\/page\n1 file, \+1 −0, on leeway/,
  );
  expect(await cli(['pull', id])).toMatchObject({ code: 0, stdout: expect.stringContaining(`leeway/${id}: Edit`) });

  laptop.git('switch', '-q', changes!.branch);
  const mine = laptop.commit({ mine: '' });
  laptop.git('switch', '-q', 'main');
  const reply = await ended((await fleet.hub.client.replyToTask(id, { prompt: editing('test') })).id);
  const beside = `${changes!.branch}-${reply.changes!.commit.slice(0, 7)}`;
  expect(await cli(['pull', id])).toMatchObject({ code: 1, stdout: expect.stringMatching(`^${beside}: .* has moved`) });
  expect(laptop.git('rev-parse', changes!.branch, beside)).toBe(`${mine}\n${reply.changes!.commit}`);
  expect(reply.changes!.commit).not.toBe(changes!.commit);

  // Where the task ran, a pull frees the branch from its worktree.
  await machine.output(['pull', id], { cwd: clone.folder, env: { LEEWAY_TOKEN: fleet.hub.credentials.token } });
  clone.git('switch', '-q', changes!.branch);
  expect(existsSync(clone.path('apps/web/page'))).toBe(true);
  expect((await cli(['open', id])).stderr).toContain('is on server: run this there');
  expect((await cli(['clean'])).stdout).toBe('server: removed 1 worktree.\n');
});

it('uncommitted work gets a remark, or goes along without the index or a copied file', async () => {
  laptop.write({ 'README.md': 'Edited\n', staged: 'new\n', '.env': 'SECRET=1\n' });
  laptop.git('add', 'staged');
  const index = readFileSync(laptop.path('.git/index'));
  const without = await run(['run', '--worktree', '--', 'test', '!', '-e', 'staged']);
  expect(without).toMatchObject({ status: 'done', stderr: expect.stringContaining('--with-changes adds them') });
  expect((await cli(['pull', without.id])).stdout).toBe(`${without.id} made no changes.\n`);

  const along = await run(['run', '--with-changes', '--', 'sh', '-c', 'cat README.md staged >seen; ! test -e .env']);
  expect(along).toMatchObject({ status: 'done', stderr: '', changes: { files: [{ path: 'seen', added: 2 }] } });
  expect(readFileSync(laptop.path('.git/index'))).toEqual(index);
  laptop.git('reset', '-q', '--hard');

  const next = await run(['run', '--base', 'origin/main', '--after', along.id, '--', 'cp', 'seen', 'again']);
  expect(next.changes).toMatchObject({ base: along.changes!.commit, files: [{ path: 'again' }] });
  const stranger = ScratchRepository.create(join(fleet.folder, 'stranger'), { other: '' });
  expect((await cli(['pull', next.id], stranger.folder)).stderr).toMatch(/lacks the commit .* Run this in a clone of/);
});

it('--base starts from that commit, and not from HEAD', async () => {
  const { changes } = await run(['run', '--base', 'origin/main', '--', 'touch', 'based']);
  expect(changes).toMatchObject({ base: laptop.git('rev-parse', 'origin/main'), files: [{ path: 'based' }] });
  expect(changes!.base).not.toBe(laptop.head);
});

it('bad input gets a sentence, and submits nothing', async () => {
  const before = (await fleet.hub.client.tasks()).tasks.length;
  const empty = ScratchRepository.create(join(fleet.folder, 'empty'), {});
  const cases = [
    [['run', '--worktree', 'x'], fleet.workFolder, `${fleet.workFolder} is not a git repository, nor inside one.`],
    [['run', '--worktree', 'x'], empty.folder, `${empty.folder} has no commit yet. Make one first.`],
    [
      ['run', '--base=--all', 'x'],
      laptop.folder,
      `There is no branch, tag or commit called --all in ${laptop.folder}.`,
    ],
    [['pull', 'task_x'], laptop.folder, 'There is no task task_x. List them with: leeway tasks'],
    [
      ['allow', '--project', 'shop', '--copy', '../secret'],
      laptop.folder,
      'must be a relative path inside the project',
    ],
  ] as const;
  for (const [args, cwd, sentence] of cases) {
    const { code, stderr } = await cli([...args], cwd);
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(sentence)]]);
  }
  expect((await fleet.hub.client.tasks()).tasks).toHaveLength(before);
});

it('a lead delegates from its HEAD or another base, reads the diff and pulls, and hears of worktrees when it crowds a folder', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const env = { ...fleet.hub.env, LEEWAY_TOKEN: fleet.hub.credentials.token };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [LEEWAY, 'mcp'], cwd: laptop.folder, env }),
  );
  const call = async (name: string, input: object) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: { ...input } });
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  try {
    const [{ id }] = (await call('delegate', { parts: [{ prompt: editing('by-lead'), worktree: true }] })).tasks;
    await ended(id);
    expect(await call('task_result', { id })).toMatchObject({
      changed: '1 file, +1 −0',
      changes: { base: laptop.head, files: [{ path: 'by-lead' }] },
    });
    expect((await call('task_diff', { id })).diff).toContain('+Edited on work');
    expect(laptop.filesAt((await call('pull_task', { id })).branch)).toContain('by-lead');

    laptop.write({ draft: 'one\ntwo\n' });
    const parts = [
      { command: ['touch', 'based'], worktree: true, base: 'origin/main' },
      { command: ['cp', 'draft', 'seen'], worktree: true, withChanges: true },
    ];
    const [based, along] = (await call('delegate', { parts })).tasks;
    expect((await ended(based.id)).changes).toMatchObject({ base: laptop.git('rev-parse', 'origin/main') });
    expect((await ended(along.id)).changes).toMatchObject({ files: [{ path: 'seen', added: 2 }] });

    const part = { prompt: scripted('Wait', { gate: 'crowd' }), cwd: fleet.workFolder };
    expect((await call('delegate', { parts: [part] })).remarks).toBeUndefined();
    expect((await call('delegate', { parts: [part] })).remarks).toEqual([expect.stringContaining('worktree: true')]);
    expect((await cli(['run', part.prompt], fleet.workFolder)).stderr).toContain('With --worktree');
    expect((await cli(['run', '--permission', 'read-only', part.prompt], fleet.workFolder)).stderr).toBe('');
  } finally {
    fleet.vendor.openGate('crowd');
    await client.close();
  }
});

it("a repository with no remote sends no history to its own machine, and a task's child starts from its worktree", async () => {
  const own = ScratchRepository.create(join(fleet.workFolder, 'own'));
  mkdirSync(own.path('sub'));
  const child = `${process.execPath} ${LEEWAY} run --with-changes --wait -- cp parent child`;
  writeFileSync(join(fleet.folder, 'parent.sh'), `echo edit >parent; ${child}`);
  const id = await machine.output(['run', '--worktree', '--', 'sh', join(fleet.folder, 'parent.sh')], {
    cwd: own.path('sub'),
  });
  expect(await ended(id.trim())).toMatchObject({ status: 'done', changes: { bundles: [expect.any(String)] } });
  const [newest] = (await fleet.hub.client.tasks()).tasks;
  expect(newest).toMatchObject({ parentId: id.trim(), changes: { files: [{ path: 'sub/child', added: 1 }] } });
});
