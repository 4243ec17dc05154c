import type { HubClient } from '@leeway/client';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const RELEASES = readdirSync('test/fixtures/releases');

export const releaseFile = (version: string, name: string) => resolve('test/fixtures/releases', version, name);
export const releaseJson = (version: string, name: string) =>
  JSON.parse(readFileSync(releaseFile(version, name), 'utf8'));

/** What a hub shows that neither time nor a restart may change. */
export async function lastingStateOf(client: HubClient, taskId: string, leadId: string) {
  const { accounts } = await client.workerAccounts();
  const { usage, roles, retention } = await client.settings();
  return {
    settings: { usage, roles, retention },
    tokens: (await client.tokens()).tokens.filter(({ kind }) => kind !== 'owner'),
    machines: (await client.machines()).machines.map(({ id, name, offer }) => ({ id, name, offer })),
    accounts: accounts
      .map(({ id, label, plan, holdReason, policy, usage }) => ({
        id,
        label,
        plan,
        holdReason,
        policy,
        readAt: usage?.observedAt,
      }))
      .sort((one, other) => one.id.localeCompare(other.id)),
    task: await client.task(taskId),
    log: (await client.log(taskId)).text,
    lead: { id: leadId, wakes: (await client.wakes(leadId)).wakes },
  };
}

export async function expectStateOf(version: string, client: HubClient): Promise<void> {
  const { ending, queued, ...state } = releaseJson(version, 'state.json');
  expect(await lastingStateOf(client, state.task.id, state.lead.id)).toMatchObject(state);
}
