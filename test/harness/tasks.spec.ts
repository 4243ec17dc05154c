import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskRequest } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { processesWorkingIn } from '../support/fleet-process.js';
import type { MockAccount, ScriptedStep } from './mocks/model.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { addRealMachine } from './real-fleet.fixture.js';

/** Each case has an account of its own, because a limit or a slow-down stays with the account. */
const CASES = ['works', 'brief', 'overloaded', 'limited', 'revoked', 'first', 'second'];

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

describe.each(['claude', 'codex'] as const)('tasks through the real %s', (harness) => {
  const fleet = new Fleet();
  const accounts: Record<string, MockAccount> = {};

  beforeAll(async () => {
    for (const label of CASES) {
      const weekPercent = { first: 1, second: 2 }[label] ?? 30;
      accounts[label] = vendors.account(harness, `${harness}-${label}`, { weekPercent });
    }
    await fleet.addHub();
    await addRealMachine(fleet, vendors, 'laptop', Object.entries(accounts));
  });
  afterAll(() => fleet.stop());

  async function submit(marker: string, request: Partial<TaskRequest>, ...steps: ScriptedStep[]) {
    const prompt = `Case ${marker} for ${harness}`;
    vendors.model.script(prompt, ...steps);
    return (await fleet.hub.client.submitTask({ cwd: fleet.workFolder, harness, prompt, ...request })).id;
  }
  const becomes = (id: string, expected: object) =>
    eventually(async () => {
      const task = await fleet.hub.client.task(id);
      expect(task).toMatchObject(expected);
      return task;
    });
  const firstAttemptEnds = (id: string, outcome: string) =>
    eventually(async () => expect((await fleet.hub.client.task(id)).attempts[0]).toMatchObject({ outcome }));
  const listed = async (label: string) =>
    (await fleet.hub.client.workerAccounts()).accounts.find((account) => account.label === label);

  it('runs one to its result and log, and learns the usage from it', async () => {
    accounts.works!.weekPercent = 31;
    const id = await submit('success', { account: 'works' }, { shell: 'touch made' }, { say: 'Made it.' });

    await becomes(id, { status: 'done', exitCode: 0, result: 'Made it.', deniedTools: [] });

    expect(existsSync(join(fleet.workFolder, 'made'))).toBe(true);
    expect((await fleet.hub.client.log(id)).text).toMatch(/→ .*touch made.*Made it\./s);
    await eventually(async () => {
      expect((await listed('works'))?.usage?.windows).toContainEqual(
        expect.objectContaining({ id: 'week', usedPercent: 31 }),
      );
    });
  });

  it('rides out a short 429 in one attempt', async () => {
    const id = await submit('429', { account: 'brief' }, { fail: 'rate-limit' }, { say: 'Through.' });
    await becomes(id, { status: 'done', result: 'Through.', attempts: [{ outcome: 'done' }] });

    expect((await fleet.hub.client.log(id)).text).toMatch(/Retrying|Reconnecting/);
  });

  it('takes an overload for a slow-down, and keeps the account', async () => {
    const id = await submit('overload', { account: 'overloaded' }, { fail: 'overload' });

    await firstAttemptEnds(id, 'slowed');

    expect(await listed('overloaded')).toMatchObject({ usable: true, eligible: true });
    await fleet.hub.client.stopTask(id);
  });

  it('waits for the reset when the account it named is used up', async () => {
    const id = await submit('limit', { account: 'limited' }, { fail: 'usage-limit' });

    const { waiting } = await becomes(id, {
      status: 'queued',
      waiting: { reason: 'quota' },
      attempts: [{ outcome: 'limit' }],
    });

    expect(Math.abs(Date.parse(waiting!.retryAt!) - accounts.limited!.sessionResetsAt.getTime())).toBeLessThan(120_000);
    expect(await listed('limited')).toMatchObject({ eligible: false });
    await fleet.hub.client.stopTask(id);
  });

  it('shows the profile as signed out after a 401', async () => {
    const id = await submit('401', { account: 'revoked' }, { fail: 'unauthorized' });

    await firstAttemptEnds(id, 'signed-out');

    await eventually(async () => {
      expect(await listed('revoked')).toMatchObject({ usable: false, reason: expect.stringMatching(/sign in/i) });
    });
  });

  it('stops one in the middle of a command, and leaves no process', async () => {
    const begun = join(fleet.workFolder, 'begun');
    const id = await submit('stop', { account: 'works' }, { shell: 'touch begun; tail -f begun' });
    await eventually(() => readFileSync(begun));

    await fleet.hub.client.stopTask(id);

    await becomes(id, { status: 'stopped' });
    await eventually(() => expect(processesWorkingIn(fleet.workFolder)).toEqual([]));
  });

  it('hands one on at a limit, and the next account continues its transcript', async () => {
    const halfway = { shell: 'echo step-one' };
    const id = await submit('hand-on', {}, halfway, { fail: 'usage-limit' }, { say: 'Finished.' });

    await becomes(id, {
      status: 'done',
      result: 'Finished.',
      attempts: [
        { outcome: 'limit', accountChoice: { account: 'first' } },
        { outcome: 'done', accountChoice: { account: 'second' } },
      ],
    });

    const { account, body } = vendors.model.requestsWith(`Case hand-on for ${harness}`).at(-1)!;
    expect(account).toBe(accounts.second);
    expect(body).toMatch(/"type":"(tool_result|function_call_output)"/);
  });
});
