import { accountsOn } from '../accounts/accounts.fixture.js';
import { startTestHub } from '../hub.fixture.js';
import { refusalOf, workshop } from '../tasks/scripted-agent.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

it('skips a harness that it does not know, says so, and takes the rest of the report', async () => {
  const { machineWith, profile, week, account } = accountsOn(hub);
  const { post } = await machineWith('newer');
  const receipt = await post({ harness: 'later', shaped: 'otherwise' }, profile('known', [week(10)]));
  expect(receipt.skippedHarnesses).toEqual(['later']);
  expect(await account('known')).toMatchObject({ eligible: true });
  await expect(post(profile('nameless', null, { harness: undefined }))).rejects.toThrow('harness');
});

it('gives work to a machine that also offers one, and only the narrowest permission to a session of it', async () => {
  const { machine, prompt, command } = workshop(hub);
  const agent = await machine('laptop', { accounts: { work: 10 }, offer: { harnesses: ['later', 'claude', 'codex'] } });
  const lead = await agent.lead({ harness: 'later', sessionId: 'later', profileLabel: 'work', permission: 'full' });
  const task = await prompt({ permission: 'edit' }, lead.client);
  await agent.orders();
  expect(agent.assigned(task).work.permission).toBe('read-only');
  expect((await refusalOf(command({}, lead.client))).code).toBe('forbidden');
});
