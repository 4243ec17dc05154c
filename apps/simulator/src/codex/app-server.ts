import { identityOf, type SimulatedAccount, type SimulatedWindow, usedUpWindow, WINDOW_MS } from '@leeway/simulation';
import { createInterface } from 'node:readline';
import { emit, type Invocation } from '../invocation.js';
import { Rollout } from './rollout.js';

interface Request {
  id?: number;
  method: string;
  params?: { threadId?: string };
}

type Reply = { result: object } | { error: { code: number; message: string } };

export async function appServer(invocation: Invocation): Promise<number> {
  for await (const line of createInterface(process.stdin)) {
    const request = JSON.parse(line) as Request;
    if (request.id !== undefined) emit({ id: request.id, ...reply(invocation, request) });
  }
  return 0;
}

function reply(invocation: Invocation, { method, params }: Request): Reply {
  const account = invocation.account();
  switch (method) {
    case 'initialize':
      return { result: { userAgent: 'simulated/0.177.3', codexHome: invocation.profileFolder } };
    case 'account/read': {
      const login = account && { type: 'chatgpt', email: identityOf(account).email, planType: account.plan };
      const workspaceRouting = account && { chatgptAccountId: identityOf(account).group };
      return {
        result: {
          account: login,
          userId: account && identityOf(account).user,
          requiresOpenaiAuth: true,
          workspaceRouting,
        },
      };
    }
    case 'account/rateLimits/read':
      invocation.record('usage');
      if (!account)
        return { error: { code: -32600, message: 'codex account authentication required to read rate limits' } };
      if (account.fault === 'usage-refused')
        return { error: { code: -32603, message: 'failed: 429 Too Many Requests' } };
      return { result: rateLimits(account) };
    case 'thread/turns/list': {
      const turns = Rollout.find(invocation.profileFolder, params?.threadId ?? '')?.turns.slice(-1) ?? [];
      return {
        result: { data: turns.map(({ error }) => ({ status: error ? 'failed' : 'completed', error: error ?? null })) },
      };
    }
    default:
      return { error: { code: -32601, message: `unknown method ${method}` } };
  }
}

function meter({ kind, usedPercent, resetsAtMs }: SimulatedWindow): object {
  return {
    usedPercent: Math.floor(usedPercent),
    windowDurationMins: WINDOW_MS[kind] / 60_000,
    resetsAt: resetsAtMs / 1000,
  };
}

function rateLimits(account: SimulatedAccount): object {
  const snapshot = (model: string | undefined): object => {
    const [primary = null, secondary = null] = account.windows.filter((window) => window.model === model).map(meter);
    const credits = { hasCredits: false, unlimited: false, balance: '0' };
    return { limitId: model ?? 'codex', limitName: model ?? null, primary, secondary, credits, planType: account.plan };
  };
  const models = [undefined, ...account.windows.map(({ model }) => model)];
  return {
    ordinaryUsageAllowed: !usedUpWindow(account, null),
    accountId: identityOf(account).group,
    rateLimits: snapshot(undefined),
    rateLimitsByLimitId: Object.fromEntries(models.map((model) => [model ?? 'codex', snapshot(model)])),
  };
}
