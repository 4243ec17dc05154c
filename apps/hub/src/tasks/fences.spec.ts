import { eventually } from '../../../../test/support/eventually.js';
import { accountsOn } from '../accounts/accounts.fixture.js';
import { startTestHub } from '../hub.fixture.js';
import { workshop } from './scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

/** A machine with an employer's account that is exclusive to the workshop's folder, and a personal one with more room. */
async function employed(options = {}) {
  const shop = workshop(hub);
  const laptop = await shop.machine('laptop', { accounts: { employer: 50, personal: 1 }, ...options });
  const fence = () => hub.owner.changePolicy(shop.named('employer'), { folders: [shop.cwd], exclusive: true });
  return { ...shop, laptop, fence };
}

it("keeps an exclusive folder's task waiting at its account's limit", async () => {
  const { prompt, laptop, named, fence, cwd, review } = await employed();
  const { id: accountId } = await fence();
  const task = await prompt();
  await laptop.start(task);
  expect(laptop.assigned(task)).toMatchObject({ work: { accountId } });
  expect(laptop.assigned(task).fences).toContainEqual({
    accountId,
    accountName: named('employer'),
    folders: [cwd],
    exclusive: true,
  });
  await laptop.end(task, 'limit', { limit: { resetsAt: hub.clock.in(3600_000) } });
  await review();
  expect(await hub.owner.task(task.id)).toMatchObject({
    status: 'queued',
    accountChoice: null,
    waiting: { reason: 'quota', words: expect.stringContaining(named('employer')) },
  });
});

it('asks back a task that was waiting on another account when the fence went up', async () => {
  const { prompt, laptop, named, fence, review } = await employed();
  const task = await prompt();
  expect(task.accountChoice.account).toBe(named('personal'));
  await laptop.queue(task);
  await fence();
  await review();
  expect((await laptop.orders()).withdraw).toEqual([laptop.assigned(task).attemptId]);
  await laptop.end(task, 'withdrawn');
  expect((await hub.owner.task(task.id)).accountChoice.account).toBe(named('employer'));
});

it("does not let a project's work out through its folder on another machine", async () => {
  const { machine, named, cwd } = workshop(hub);
  const project = named('shop');
  const projectAt = (folder) => ({ projects: [{ name: project, folder }] });
  const laptop = await machine('laptop', { accounts: { employer: 50 }, offer: projectAt(cwd) });
  await machine('server', { accounts: { personal: 1 }, offer: projectAt('/srv/shop') });
  await hub.owner.changePolicy(named('employer'), { folders: [cwd], exclusive: true });
  await laptop.disconnect();
  expect(await hub.owner.submitTask({ project, prompt: 'Fix the login' })).toMatchObject({
    accountChoice: null,
    waiting: { words: expect.stringContaining('only for accounts fenced to it') },
  });
});

it('holds what a task hands out in its worktree to the fence around its checkout', async () => {
  const { prompt, laptop, named, fence } = await employed({ offer: { worktrees: '/state/worktrees' } });
  await fence();
  const parent = await prompt();
  await laptop.start(parent);
  const lead = await laptop.lead({ sessionId: 'parent', attemptId: laptop.assigned(parent).attemptId });
  const child = await prompt({ cwd: `/state/worktrees/${parent.id}` }, lead.client);
  expect(child.accountChoice.account).toBe(named('employer'));
});

it("keeps a task private after its lead is removed, and turns an older agent's planner off for it", async () => {
  const { prompt, machine } = workshop(hub);
  const old = await machine('old', { accounts: { work: 1 }, offer: { features: undefined } });
  const lead = await hub.owner.createLead({ name: 'secretive', private: true });
  const task = await prompt({}, hub.client(lead.token));
  await hub.owner.removeLead(lead.id);
  expect(await old.orders()).toMatchObject({
    assignments: [{ taskId: task.id, private: true }],
    plannerEnabled: false,
  });
});

it('says when a task that has waited goes on with another vendor', async () => {
  const { prompt, machine, named, review } = workshop(hub);
  const laptop = await machine('laptop', { accounts: { work: 1 }, offer: { harnesses: ['claude', 'codex'] } });
  const lead = await laptop.lead({ sessionId: 'vendors' });
  const task = await prompt({}, lead.client);
  await laptop.start(task);
  await laptop.end(task, 'limit', { limit: { resetsAt: hub.clock.in(3600_000) } });
  const { profile, week } = accountsOn(hub);
  await laptop.ask('report', { accounts: [profile(named('other'), [week(1)], { harness: 'codex' })] });
  await review();
  await eventually(async () => {
    const { wakes } = await hub.owner.wakes(lead.id);
    expect(wakes.filter(({ text }) => text.includes('another vendor'))).toMatchObject([
      { kind: 'handed-on', taskId: task.id, text: expect.stringContaining('from Claude to Codex') },
    ]);
  });
});
