import { MINUTE_MS } from '@leeway/protocol';
import { accountsOn, refusal } from '../accounts/accounts.fixture.js';
import { startTestHub } from '../hub.fixture.js';

const hub = await startTestHub();
const { week, profile, account, removeMachines } = accountsOn(hub);
afterEach(async () => {
  await removeMachines();
  await hub.owner.changeSettings({ fleet: null });
});
afterAll(() => hub.stop());

async function agentWith(name, features, ...accounts) {
  const agent = await (await hub.link(name)).connect();
  const offer = {
    folders: [],
    projects: [],
    commands: false,
    harnesses: ['claude'],
    endpoints: [],
    maxPermission: 'edit',
    features,
  };
  await agent.ask('report', { accounts, offer });
  return agent;
}

it('benches the account whose limit stopped a session, and moves off it even if the fleet default names it', async () => {
  const { ask } = await agentWith('desk', [], profile('spent', [week(5)]), profile('next', [week(50)]));
  await hub.owner.changeSettings({ fleet: { default: { account: 'spent' } } });
  await ask('session.limit', { harness: 'claude', label: 'spent', limit: {}, isDefaultModel: true });
  const spent = await account('spent');
  expect(spent.condition.state).toBe('benched');
  await expect(hub.owner.hire({})).rejects.toMatchObject(refusal('account_unavailable'));
  expect((await hub.owner.hire({ insteadOf: spent.id })).accountChoice.accountName).toBe('next');
});

it('reads an account on request at most once a minute, and leaves a silent vendor alone', async () => {
  const { socket, ask } = await agentWith('desk', ['account-read'], profile('asked', [week(5)]));
  let [reads, isAnswering] = [0, true];
  socket.on('account.read', async (_, acknowledge) => {
    reads += 1;
    if (isAnswering) await ask('report', { accounts: [profile('asked', [week(5 + reads)])] });
    acknowledge({ ok: true, answer: null });
  });
  const skippedAfter = async (minutes) => {
    hub.clock.advance(minutes * MINUTE_MS);
    return (await hub.owner.refreshAccounts()).skipped.map(({ reason }) => reason);
  };

  expect(await skippedAfter(0.5)).toEqual(['its vendor can be asked again in 30s']);
  expect(await skippedAfter(0.5)).toEqual([]);
  expect((await account('asked')).usage.windows[0].usedPercent).toBe(6);
  isAnswering = false;
  expect(await skippedAfter(1)).toEqual(['its vendor gave no newer figures']);
  expect(await skippedAfter(1)).toEqual(['its vendor can be asked again in 4 min']);
  expect(reads).toBe(2);
});

it('asks no reading of an agent that would never answer', async () => {
  await agentWith('old', undefined, profile('distant', [week(5)], { ageMs: 2 * MINUTE_MS }));
  expect((await hub.owner.refreshAccounts()).skipped).toMatchObject([{ reason: 'old needs a newer Leeway' }]);
});
