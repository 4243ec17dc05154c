import { randomBytes } from 'node:crypto';
import { artifactIdOf, downloadArtifact, uploadArtifact } from '@leeway/client/artifacts';
import { DAY_MS, LIMITS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const newCommit = () => randomBytes(20).toString('hex');
const base = { commit: newCommit() };
const inWorktree = { worktree: true, base };
const read = ({ id }) => hub.owner.task(id);
const upload = (text) => uploadArtifact(hub.owner, Buffer.from(text));

/** What an agent reports, once it has uploaded. */
async function left(patch = `+${newCommit()}\n`, stranded = null) {
  const commit = newCommit();
  const counts = { files: [], fileCount: 1, added: 1, removed: 0 };
  const stored = { bundles: stranded ? null : [await upload(commit)], patch: { id: await upload(patch), cut: false } };
  const changes = { base: base.commit, commit, branch: 'leeway/x', ...counts, ...stored };
  return { worktree: { changes, check: null, notes: [], stranded } };
}
const carried = ({ worktree: { changes } }) => ({
  base: changes.base,
  commit: changes.commit,
  bundles: changes.bundles,
});
const nothing = { worktree: { changes: null, check: null, notes: [], stranded: null } };

async function twoMachines(offer = {}) {
  const shop = workshop(hub);
  const first = await shop.machine('first', { accounts: { roomy: 0 } });
  const second = await shop.machine('second', { accounts: { lesser: 50 }, offer });
  return { ...shop, first, second };
}

describe('an artifact', () => {
  it('is resumed after a restart, sent once by racing senders, and served only when whole', async () => {
    const bytes = randomBytes(2.5 * LIMITS.artifactChunkBytes);
    const id = artifactIdOf(bytes);
    const start = { bytes: bytes.length, offset: 0, data: bytes.toString('base64', 0, 1000) };
    await hub.owner.putArtifact(id, start);
    expect((await refusalOf(downloadArtifact(hub.owner, id))).code).toBe('not_found');
    await hub.restart();
    expect(await hub.owner.putArtifact(id, start)).toEqual({ nextOffset: 1000 });
    await Promise.all([1, 2, 3].map(() => uploadArtifact(hub.owner, bytes)));
    expect((await downloadArtifact(hub.owner, id)).equals(bytes)).toBe(true);
    expect(await hub.owner.putArtifact(id, start)).toEqual({ nextOffset: bytes.length });
  });

  it('is refused past the limit, or when it is not what its id says, and can then be sent again', async () => {
    const id = artifactIdOf(Buffer.from('right'));
    const chunk = { bytes: 5, offset: 0, data: btoa('wrong') };
    expect((await refusalOf(hub.owner.putArtifact(id, { ...chunk, bytes: LIMITS.bundleBytes + 1 }))).code).toBe(
      'too_large',
    );
    expect((await refusalOf(hub.owner.putArtifact(id, chunk))).detail).toContain('SHA-256');
    expect(await upload('right')).toBe(id);
  });
});

describe("a task's changes", () => {
  it('are shown, with their patch, to those who may see the task', async () => {
    const { first, prompt, command } = await twoMachines();
    const [task, plain] = [await prompt(inWorktree), await command()];
    expect([task.changes, await hub.owner.diff(task.id)]).toEqual([null, '']);
    const report = await left('+é\n');
    await first.end(task, 'failed', report);
    expect((await read(task)).changes).toEqual(report.worktree.changes);
    expect(await hub.owner.diff(task.id)).toBe('+é\n');
    expect((await refusalOf(hub.owner.diff(plain.id))).detail).toContain('--worktree');
    const stranger = await first.lead({ sessionId: 'stranger' });
    expect((await refusalOf(stranger.client.diff(task.id))).detail).toContain('There is no task');
  });

  it('go with it to another machine after a limit, unless they could not be sent', async () => {
    const { first, second, prompt } = await twoMachines();
    const [task, stuck] = [await prompt(inWorktree), await prompt(inWorktree)];
    await first.start(stuck);
    const report = await left();
    await first.end(task, 'limit', report);
    await first.end(stuck, 'limit', await left(undefined, 'Too large.'));
    expect((await second.orders()).assignments).toMatchObject([
      { taskId: task.id, worktreeOrder: { id: task.id, base, changes: carried(report), incomplete: false } },
    ]);
    expect(await read(stuck)).toMatchObject({ waiting: { reason: 'quota' }, worktree: { stranded: 'Too large.' } });
  });

  it('are what a reply goes on from: with its session if it can, and elsewhere if not', async () => {
    const { first, second, prompt } = await twoMachines();
    const task = await prompt(inWorktree);
    const report = await left();
    await first.end(task, 'done', { ...report, sessionId: 'session' });
    const reply = await hub.owner.replyToTask(task.id, { prompt: 'More' });
    const further = await left();
    await first.end(reply, 'done', { ...further, sessionId: 'session' });
    expect(first.assigned(reply)).toMatchObject({
      handOn: { sessionId: 'session' },
      worktreeOrder: { id: task.id, changes: carried(report) },
    });

    await first.disconnect();
    const last = await hub.owner.replyToTask(task.id, { prompt: 'Yet more' });
    expect((await second.orders()).assignments).toMatchObject([
      { handOn: { isReply: true, sessionId: null }, worktreeOrder: { id: task.id, changes: carried(further) } },
    ]);
    expect((await hub.owner.tasksInWorktreeOf(task.id)).tasks.map(({ id }) => id)).toEqual([
      last.id,
      reply.id,
      task.id,
    ]);
  });

  it('are what a later task starts from, on any machine, past one that changed nothing', async () => {
    const { first, second, prompt, named } = await twoMachines();
    const [one, other] = [await prompt(inWorktree), await prompt({ ...inWorktree, account: named('lesser') })];
    const report = await left();
    await first.end(one, 'done', report);
    const idle = await prompt({ ...inWorktree, after: [one.id] });
    await first.start(idle);
    const last = await prompt({ ...inWorktree, after: [idle.id, other.id] });
    expect(last).toMatchObject({ machine: null, waiting: { reason: 'after' } });

    await first.end(idle, 'done', nothing);
    await second.orders();
    // The machine that is still running one takes its changes from its own repository.
    expect(second.assigned(last).worktreeOrder.after).toEqual([
      { id: other.id, changes: null },
      { id: idle.id, changes: null },
      { id: one.id, changes: carried(report) },
    ]);
  });

  it('take a whole chain to another machine after a limit', async () => {
    const { first, second, prompt, review } = await twoMachines();
    const task = await prompt(inWorktree);
    const next = await prompt({ ...inWorktree, after: [task.id] });
    await first.end(task, 'limit', await left());
    await first.end(next, 'withdrawn');
    await review();
    expect((await second.orders()).assignments.map(({ taskId }) => taskId)).toEqual([task.id, next.id]);
  });

  it('are never asked of an agent of 0.1.0', async () => {
    const { first, second, prompt } = await twoMachines({ features: undefined });
    const refusal = await refusalOf(prompt({ ...inWorktree, machine: second.name }));
    expect(refusal.detail).toContain('too old');
    expect((await prompt({ worktree: true, machine: second.name })).machine).toBe(second.name);
    const task = await prompt({ worktree: true });
    await first.end(task, 'limit', await left());
    expect((await read(task)).waiting.reason).toBe('quota');
  });
});

describe('a task', () => {
  it('goes elsewhere, at no cost in attempts, when its machine cannot reach the base', async () => {
    const { first, second, prompt } = await twoMachines();
    const task = await prompt(inWorktree);
    await first.start(task);
    await first.end(task, 'refused', { reason: 'No such commit.' });
    expect(await read(task)).toMatchObject({ machine: second.name, attempts: [] });
    await second.end(task, 'refused', { reason: 'Nor here.' });
    expect(await read(task)).toMatchObject({ status: 'failed', reason: 'Nor here.' });
  });

  it("in a project's subfolder is fenced as that folder is, and its machine is given the project's", async () => {
    const { machine, named, cwd } = workshop(hub);
    const offer = { projects: [{ name: named('mono'), folder: cwd }] };
    const agent = await machine('laptop', { accounts: { roomy: 0, client: 50 }, offer });
    await hub.owner.changePolicy(named('client'), { folders: [`${cwd}/client`], exclusive: true });
    const task = await hub.owner.submitTask({
      ...inWorktree,
      project: named('mono'),
      subfolder: 'client/web',
      prompt: 'Go',
    });
    expect(task).toMatchObject({ cwd: `${cwd}/client/web`, accountChoice: { account: named('client') } });
    expect((await agent.orders()).assignments).toMatchObject([{ cwd, worktreeOrder: { subfolder: 'client/web' } }]);
  });

  it.each([
    ['stays where it has begun to edit a plain folder', {}, { result: 'Editing.' }, false],
    ['moves if it was turned away before it did anything', {}, {}, true],
    ['moves if it only reads', { permission: 'read-only' }, { result: 'Reading.' }, true],
  ])('%s', async (_, asked, outcome, moves) => {
    const { first, second, prompt } = await twoMachines();
    const task = await prompt(asked);
    await first.end(task, 'limit', outcome);
    expect((await second.orders()).assignments).toHaveLength(moves ? 1 : 0);
  });
});

it('cleaning tells each machine what is unfinished and what is stored, and a lead cleans only its own', async () => {
  const { first, prompt } = await twoMachines();
  const lead = await first.lead({ sessionId: 'cleaner' });
  const [done, busy] = [await prompt(inWorktree), await prompt(inWorktree, lead.client)];
  const report = await left();
  await first.end(done, 'done', report);
  const asked = [];
  first.answer('worktrees.list', () => ({ ids: [done.id, busy.id] }));
  first.answer(
    'worktree.remove',
    (removal) => (asked.push(removal), { id: removal.id, folder: '/w', keptBecause: null }),
  );

  await hub.owner.cleanWorktrees({ machine: first.name });
  expect(asked).toContainEqual({ id: done.id, busy: false, stored: [report.worktree.changes.commit], dryRun: false });
  expect(asked).toContainEqual({ id: busy.id, busy: true, stored: [], dryRun: false });
  const { machines } = await lead.client.cleanWorktrees({ machine: first.name });
  expect(machines).toMatchObject([{ failure: null, worktrees: [{ id: busy.id }] }]);
  await first.disconnect();
  expect((await hub.owner.cleanWorktrees({ machine: first.name })).machines[0].failure).toContain('is not answering');
});

it('keeps bundles and patches for as long as a task names them', async () => {
  const { first, prompt } = await twoMachines();
  const [bundle, unclaimed] = [await upload('base'), await upload('unclaimed')];
  const task = await prompt({ worktree: true, base: { ...base, bundle } });
  const report = await left();
  await first.end(task, 'done', report);
  const { bundles, patch } = report.worktree.changes;
  const keptAfter = async (days) => {
    hub.clock.advance(days * DAY_MS);
    for (const chore of ['forget-tasks', 'forget-artifacts']) await hub.runChore(chore);
    const found = await Promise.allSettled(
      [bundle, ...bundles, patch.id, unclaimed].map((id) => downloadArtifact(hub.owner, id)),
    );
    return found.map(({ status }) => status === 'fulfilled');
  };
  expect(await keptAfter(0.5)).toEqual([true, true, true, true]);
  expect(await keptAfter(20)).toEqual([true, true, true, false]);
  expect(await keptAfter(20)).toEqual([false, false, false, false]);
});
