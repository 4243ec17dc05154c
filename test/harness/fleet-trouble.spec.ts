import { EventEmitter, once } from 'node:events';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import type { TaskRequest } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { anthropicErrors } from './mocks/anthropic.js';
import type { MockAccount, ScriptedStep } from './mocks/model.js';
import { openAiErrors } from './mocks/openai.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';

const fleet = new Fleet();
const accounts: Record<string, MockAccount> = {};
const home = join(fleet.folder, 'laptop');
let vendors: Vendors;

beforeAll(async () => {
  vendors = await startVendors();
  for (const harness of ['claude', 'codex'] as const) {
    const refusal = (harness === 'claude' ? anthropicErrors : openAiErrors).lapsed;
    accounts[`${harness}-lapsed`] = vendors.account(harness, `${harness}-lapsed`, { weekPercent: 0, refusal });
    accounts[`${harness}-good`] = vendors.account(harness, `${harness}-good`, { weekPercent: 50 });
  }
  accounts.switched = vendors.account('claude', 'old', { weekPercent: 97 });
  const usageFields = { credits: { has_credits: true, unlimited: false, balance: '500' } };
  accounts.credits = vendors.account('codex', 'credits', { weekPercent: 100, usageFields });
  await fleet.addHub();
  await addRealMachine(fleet, vendors, 'laptop', Object.entries(accounts), { allowedTools: ['Bash'] });
});
afterAll(async () => {
  await fleet.stop();
  vendors.stop();
});

async function submit(prompt: string, request: Partial<TaskRequest>, ...steps: ScriptedStep[]) {
  vendors.model.script(prompt, ...steps);
  return (await fleet.hub.client.submitTask({ cwd: fleet.workFolder, prompt, ...request })).id;
}
const becomes = (id: string, expected: object) =>
  eventually(async () => expect(await fleet.hub.client.task(id)).toMatchObject(expected));
const listed = async (label: string) =>
  (await fleet.hub.client.workerAccounts()).accounts.find((account) => account.label === label);
const isListed = (label: string, expected: object) =>
  eventually(async () => expect(await listed(label)).toMatchObject(expected));

it('lets a build that outlasts its tool call finish, and keeps the last answer', async () => {
  // Longer than a harness is given to exit after its last word.
  const build = { tool: 'Bash', input: { command: 'echo; sleep 14; touch built', timeout: 1000 } };
  const id = await submit('Build it', { account: 'claude-good' }, build, { say: 'Still running.' }, { say: 'Built.' });

  await becomes(id, { status: 'done' });

  await becomes(id, { result: 'Built.', exitCode: 0, reason: null, attempts: [{ tokens: { output: 15 } }] });
  expect(existsSync(join(fleet.workFolder, 'built'))).toBe(true);
});

it.each(['claude', 'codex'] as const)(
  'sets a lapsed %s plan aside, says so once, and takes it back',
  async (harness) => {
    const label = `${harness}-lapsed`;
    const { token } = await fleet.hub.client.createLead({ name: label });
    const lead = new HubClient(nodeTransport({ url: fleet.hub.url, token }));
    await isListed(label, { rank: 1 });

    const parts = ['one', 'two'].map((prompt) => ({ cwd: fleet.workFolder, harness, prompt: `Lapsed ${prompt}` }));
    for (const { id } of (await lead.submitBatch({ parts })).tasks) {
      await becomes(id, { status: 'done', accountChoice: { account: `${harness}-good` } });
    }

    await isListed(label, { eligible: false, reason: expect.stringMatching(/plan/) });
    await fleet.hub.client.runRound();
    const warnings = (await lead.wakes('me')).wakes.filter(({ kind }) =>
      ['set-aside', 'signed-out', 'handed-on'].includes(kind),
    );
    expect(warnings).toMatchObject([{ kind: 'set-aside', text: expect.stringContaining(label) }]);

    accounts[label]!.refusal = undefined;
    // As a new sign-in would, which spares the test the minute until the next look.
    const credentials = join(home, `.${harness}-${label}`, harness === 'claude' ? '.credentials.json' : 'auth.json');
    utimesSync(credentials, new Date(), new Date());
    await isListed(label, { rank: 1 });
  },
);

it('uses Codex credits as a last resort, once that is allowed', async () => {
  await isListed('credits', { eligible: false, usage: { blocked: true, paidOverage: true } });

  await fleet.hub.client.changePolicy('credits', { allowOverage: true });

  await isListed('credits', { eligible: true, reason: expect.stringContaining('on paid overage') });
  expect((await fleet.hub.client.hire({ harness: 'codex' })).accountChoice.account).not.toBe('credits');
  expect((await fleet.hub.client.hire({ account: 'credits' })).accountChoice.account).toBe('credits');
});

it('ends a running task whose profile is switched, and keeps its readings from the new account', async () => {
  const weekOf = (usedPercent: number) => ({
    usage: { windows: expect.arrayContaining([expect.objectContaining({ id: 'week', usedPercent })]) },
  });
  const steps = new EventEmitter();
  const [asked, switched] = [once(steps, 'asked'), once(steps, 'switched')];
  const id = await submit('Straddle', { account: 'switched', estimate: { minutes: 1 } }, async () => {
    steps.emit('asked');
    await switched;
    return { say: 'Over.' };
  });
  await asked;

  const next = vendors.account('claude', 'new', { weekPercent: 9 });
  await eventually(async () => {
    // Again if need be: a CLI that has just started may yet write its old account back.
    if (!readFileSync(join(home, '.claude-switched/.claude.json'), 'utf8').includes('"user-new"')) {
      vendors.signIn(home, 'switched', next);
    }
    expect(await listed('switched')).toMatchObject({ email: 'new@example.test', ...weekOf(9) });
  });
  await eventually(async () => {
    const [first] = (await fleet.hub.client.task(id)).attempts;
    expect(first).toMatchObject({ outcome: 'signed-out', reason: expect.stringContaining('another account') });
  });
  steps.emit('switched');

  // A machine reports a new reading before the end of the task that took it.
  expect(await listed('switched')).toMatchObject(weekOf(9));
});
