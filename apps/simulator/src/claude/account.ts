import { claudeIdentity, readJson, type SimulatedAccount, type SimulatedWindow, writeJson } from '@leeway/simulation';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { emit, type Invocation } from '../invocation.js';

interface State {
  oauthAccount?: ReturnType<typeof claudeIdentity>;
}

/** As in the real CLI, naming the default profile's folder in the variable loses its state. */
function stateFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR ?? homedir(), '.claude.json');
}

function subscriptionType({ plan }: SimulatedAccount): string {
  return plan.replace(/_.*/, '');
}

export function authStatus(invocation: Invocation): number {
  const account = invocation.account();
  const identity = (readJson(stateFile()) as State | null)?.oauthAccount;
  const login = account && {
    email: identity?.emailAddress ?? null,
    orgId: identity?.organizationUuid ?? null,
    subscriptionType: subscriptionType(account),
    planTier: account.plan,
    storedClaudeAiLogin: true,
  };
  const authMethod = account ? 'claude.ai' : 'none';
  emit({
    loggedIn: account !== null,
    authMethod,
    apiProvider: 'firstParty',
    configDirectory: invocation.profileFolder,
    ...login,
  });
  return account ? 0 : 1;
}

export async function serveUsage(invocation: Invocation): Promise<number> {
  for await (const line of createInterface(process.stdin)) {
    const { request_id } = JSON.parse(line) as { request_id: string };
    invocation.record('usage');
    const account = invocation.account();
    const response = {
      subscription_type: account && subscriptionType(account),
      rate_limits_available: account !== null,
      rate_limits: account && account.fault !== 'usage-refused' ? fetchUsage(account) : null,
    };
    emit({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }
  return 0;
}

function fetchUsage(account: SimulatedAccount): object {
  const meter = (window: SimulatedWindow): { utilization: number; resets_at: string } => ({
    utilization: Math.floor(window.usedPercent),
    resets_at: new Date(window.resetsAtMs).toISOString(),
  });
  const allModels = (kind: SimulatedWindow['kind']): object | null =>
    account.windows.filter((window) => window.kind === kind && !window.model).map(meter)[0] ?? null;
  const utilization = {
    five_hour: allModels('session'),
    seven_day: allModels('week'),
    extra_usage: { is_enabled: false },
    limits: account.windows.map((window) => ({
      kind: window.kind === 'session' ? 'session' : window.model ? 'weekly_scoped' : 'weekly_all',
      group: window.kind === 'session' ? 'session' : 'weekly',
      percent: meter(window).utilization,
      resets_at: meter(window).resets_at,
      scope: window.model ? { model: { display_name: window.model }, surface: null } : null,
    })),
  };
  const cachedUsageUtilization = {
    fetchedAtMs: Date.now(),
    accountUuid: claudeIdentity(account).accountUuid,
    utilization,
  };
  writeJson(stateFile(), { ...(readJson(stateFile()) as State | null), cachedUsageUtilization });
  const scoped = account.windows.filter((window) => window.model);
  return { ...utilization, model_scoped: scoped.map((window) => ({ display_name: window.model, ...meter(window) })) };
}
