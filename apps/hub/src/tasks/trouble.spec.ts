import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';
import { workshop } from './scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const read = ({ id }) => hub.owner.task(id);
const wakesOf = async (lead) => {
  await hub.owner.runRound();
  return (await lead.client.wakes('me')).wakes;
};

it('says at submission who narrows a permission, and how to widen it', async () => {
  const { machine, prompt, named } = workshop(hub);
  const agent = await machine('laptop', { accounts: { work: 10 }, offer: { maxPermission: 'edit' }, atOnce: 1 });
  const onLaptop = `On ${named('laptop')} it gets edit, not full. To allow more, run there: leeway allow --max-permission full`;
  const reader = await agent.lead({ harness: 'claude', sessionId: 'reader', permission: 'read-only' });

  expect((await prompt()).narrowed).toBeUndefined();
  expect((await prompt({ permission: 'full' })).narrowed).toBe(onLaptop);
  expect(await prompt({ permission: 'full', notBefore: hub.clock.in(HOUR_MS) })).toMatchObject({
    machine: null,
    narrowed: onLaptop,
  });
  expect((await prompt({}, reader.client)).narrowed).toBe('It asked for edit, and its lead has only read-only.');
});

it('names in its wake what a task was denied, and says once that it is silent', async () => {
  const { machine, prompt } = workshop(hub);
  const agent = await machine('laptop', { accounts: { work: 10 } });
  const lead = await agent.lead({ harness: 'claude', sessionId: 'denied' });
  const task = await prompt({}, lead.client);

  for (const silentSince of [hub.clock.in(-2 * HOUR_MS), undefined, hub.clock.in(-HOUR_MS)]) {
    await agent.start(task, { silentSince });
  }
  expect((await read(task)).condition).toMatchObject({ state: 'silent', since: hub.clock.in(-HOUR_MS) });
  await agent.end(task, 'done', { reason: 'It was not allowed to run “npm test”.', deniedTools: ['Bash'] });

  expect(await wakesOf(lead)).toMatchObject([
    { kind: 'task-silent' },
    { kind: 'task-ended', text: expect.stringMatching(/npm test.*denied "Bash"/) },
  ]);
});

it('keeps the line while its only account is set aside, and tells the lead even if the end is heard first', async () => {
  const { machine, prompt, named, review } = workshop(hub);
  const agent = await machine('laptop', { accounts: { work: 10 } });
  const lead = await agent.lead({ harness: 'claude', sessionId: 'lapsed' });
  const profile = { harness: 'claude', label: named('work'), identity: named('work'), plan: 'max_20x' };
  const report = (more) => agent.ask('report', { sentAt: hub.clock.in(0), accounts: [{ ...profile, ...more }] });
  const first = await prompt({}, lead.client);

  await agent.end(first, 'signed-out', { setAside: 'account', reason: 'The plan has ended.' });
  await report({ usable: false, refused: 'account', reason: 'The plan has ended.' });
  const second = await prompt({}, lead.client);

  expect(second).toMatchObject({ status: 'queued', waiting: { words: expect.stringContaining('The plan has ended') } });
  expect(await wakesOf(lead)).toMatchObject([{ kind: 'set-aside' }]);
  hub.clock.advance(6 * MINUTE_MS);
  await report({});
  await review();
  expect([(await read(first)).machine, (await read(second)).machine]).toEqual([named('laptop'), named('laptop')]);
});

it('fails a task whose model no account has, and holds up no other model', async () => {
  const { machine, prompt, named } = workshop(hub);
  const agent = await machine('laptop', { accounts: { first: 10, second: 40 } });
  const task = await prompt({ model: 'claude' });
  const refusal = { setAside: 'model', limit: { model: 'claude' }, reason: 'No such model.' };

  await agent.end(task, 'failed', refusal);
  expect((await read(task)).accountChoice.account).toBe(named('second'));
  await agent.end(task, 'failed', refusal);

  expect(await read(task)).toMatchObject({ status: 'failed', reason: 'No such model.' });
  expect((await prompt({ model: 'claude-opus-5' })).accountChoice.account).toBe(named('first'));
});
