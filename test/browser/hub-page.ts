import type { Browser, BrowserContextOptions } from 'playwright-core';
import type { FleetHub } from '../support/fleet-member.js';
import { Tab } from './tab.js';

export const signInLink = async (hub: FleetHub) => `${hub.url}/#key=${(await hub.client.createSignInKey()).key}`;

export async function signedInTab(browser: Browser, hub: FleetHub, options?: BrowserContextOptions): Promise<Tab> {
  const tab = await Tab.open(browser, await signInLink(hub), options);
  await tab.loaded();
  return tab;
}

/** Links a machine that only posts reports, so that a test can set its accounts' readings. */
export async function reportingMachine(hub: FleetHub, name: string) {
  const { id, token } = await hub.client.join({ key: (await hub.client.createJoinKey()).key, name });
  const client = hub.clientFor(token);
  return { id, client, report: (...accounts) => client.report({ accounts }) };
}

export const week = (usedPercent: number, resetsAtMs: number, observedAtMs = Date.now()) => ({
  observedAt: new Date(observedAtMs).toISOString(),
  windows: [{ id: 'week', usedPercent, windowMinutes: 10_080, resetsAt: new Date(resetsAtMs).toISOString() }],
});

export const profile = (label: string, usage, harness = 'claude') => ({
  harness,
  label,
  identity: label,
  plan: harness === 'claude' ? 'max_5x' : 'plus',
  usage,
});
