import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type MockAccount, epochSeconds, type ScriptedModel, type ModelStep } from './model.js';
import type { Headers, Reply } from './reply.js';

export const ANTHROPIC_HOSTS = ['api.anthropic.com', 'platform.claude.com'];

export function claudeToken({ name }: MockAccount): string {
  return `sk-ant-oat01-made-up-${name}`;
}

export function signInToClaude(account: MockAccount, folder: string, stateFile: string): void {
  const { subscription, tier } = planOf(account);
  const claudeAiOauth = {
    accessToken: claudeToken(account),
    refreshToken: 'sk-ant-ort01-made-up',
    expiresAt: Date.now() + 8 * 3600_000,
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: subscription,
    rateLimitTier: tier,
  };
  const oauthAccount = {
    accountUuid: `user-${account.name}`,
    organizationUuid: `org-${account.name}`,
    emailAddress: `${account.name}@example.test`,
    organizationRateLimitTier: tier,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, '.credentials.json'), JSON.stringify({ claudeAiOauth }), { mode: 0o600 });
  // As in a real sign-in the rest is kept, or a CLI that is running takes the file for damaged and puts its own back.
  const state = existsSync(stateFile) ? JSON.parse(readFileSync(stateFile, 'utf8')) : {};
  writeFileSync(stateFile, JSON.stringify({ ...state, hasCompletedOnboarding: true, oauthAccount }));
}

export async function answerAsAnthropic(
  model: ScriptedModel,
  account: MockAccount | undefined,
  path: string,
  body: string,
): Promise<Reply> {
  if (path === '/v1/oauth/token') return { status: 400, json: { error: 'invalid_grant' } };
  if (!account || account.revoked) return refusal(401, 'authentication_error');
  if (path === '/api/oauth/profile') return { status: 200, json: profileOf(account) };
  if (path === '/api/oauth/usage') {
    account.usageReads += 1;
    if (account.usageStatus !== 200) return refusal(account.usageStatus, 'rate_limit_error');
    return { status: 200, json: { ...usageOf(account), ...account.usageFields } };
  }
  if (path !== '/v1/messages') return refusal(404, 'not_found_error');
  const request = JSON.parse(body) as { model: string; tools?: unknown[] };
  return replyTo(await model.respond({ account, body }, Boolean(request.tools?.length)), account, request.model);
}

function planOf({ plan }: MockAccount): { subscription: string; tier: string } {
  return plan === 'pro'
    ? { subscription: 'pro', tier: 'default_claude_ai' }
    : { subscription: 'max', tier: `default_claude_${plan}` };
}

function profileOf(account: MockAccount): object {
  const { subscription, tier } = planOf(account);
  return {
    account: { uuid: `user-${account.name}`, email: `${account.name}@example.test`, display_name: 'Zoë 李' },
    organization: { uuid: `org-${account.name}`, organization_type: `claude_${subscription}`, rate_limit_tier: tier },
  };
}

function usageOf(account: MockAccount): object {
  const row = (kind: string, percent: number, resetsAt: Date, scope: object | null = null) => ({
    kind,
    group: kind === 'session' ? 'session' : 'weekly',
    percent,
    severity: 'normal',
    resets_at: resetsAt,
    scope,
    is_active: false,
  });
  const fable = { model: { id: null, display_name: 'Fable' }, surface: null };
  return {
    five_hour: { utilization: account.sessionPercent, resets_at: account.sessionResetsAt },
    seven_day: { utilization: account.weekPercent, resets_at: account.weekResetsAt },
    seven_day_opus: null,
    seven_day_sonnet: null,
    extra_usage: { is_enabled: false, monthly_limit: null, used_credits: null, utilization: null },
    limits: [
      row('session', account.sessionPercent, account.sessionResetsAt),
      row('weekly_all', account.weekPercent, account.weekResetsAt),
      row('weekly_scoped', account.modelWeekPercent, account.weekResetsAt, fable),
    ],
  };
}

function replyTo(step: ModelStep, account: MockAccount, model: string): Reply {
  if ('reply' in step) return step.reply;
  if ('fail' in step) {
    if (step.fail === 'unauthorized') return refusal(401, 'authentication_error');
    if (step.fail === 'overload') return refusal(529, 'overloaded_error');
    return refusal(429, 'rate_limit_error', step.fail === 'usage-limit' ? quotaHeaders(account) : { 'retry-after': 1 });
  }
  const { block, delta } = contentOf(step);
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, content: [] };
  const events = [
    { type: 'message_start', message: { ...message, usage: { input_tokens: 10, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: 'say' in step ? (step.stopReason ?? 'end_turn') : 'tool_use' },
      usage: { output_tokens: 5 },
    },
    { type: 'message_stop' },
  ];
  return { status: 200, headers: quotaHeaders(account), events };
}

function contentOf(step: Exclude<ModelStep, { fail: string } | { reply: Reply }>): { block: object; delta: object } {
  if ('say' in step) return { block: { type: 'text', text: '' }, delta: { type: 'text_delta', text: step.say } };
  if ('shell' in step) return contentOf({ tool: 'Bash', input: { command: step.shell } });
  if ('mcp' in step) return contentOf({ tool: `mcp__${step.mcp.server}__${step.mcp.tool}`, input: step.mcp.input });
  const { tool: name, input } = step;
  return {
    block: { type: 'tool_use', id: `toolu_${randomUUID()}`, name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  };
}

function quotaHeaders(account: MockAccount): Headers {
  const statusAt = (percent: number) => (percent >= 100 ? 'rejected' : 'allowed');
  const weekBinds = account.weekPercent >= 100;
  const headers = {
    status: statusAt(Math.max(account.sessionPercent, account.weekPercent)),
    reset: epochSeconds(weekBinds ? account.weekResetsAt : account.sessionResetsAt),
    'representative-claim': weekBinds ? 'seven_day' : 'five_hour',
    '5h-utilization': account.sessionPercent / 100,
    '5h-reset': epochSeconds(account.sessionResetsAt),
    '5h-status': statusAt(account.sessionPercent),
    '7d-utilization': account.weekPercent / 100,
    '7d-reset': epochSeconds(account.weekResetsAt),
    '7d-status': statusAt(account.weekPercent),
    'overage-status': 'rejected',
  };
  return unified(headers);
}

function unified(headers: Headers): Headers {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
}

/** Errors as Anthropic words them, which is how the CLI tells them apart. */
export const anthropicErrors = {
  lapsed: error(403, 'permission_error', 'OAuth authentication is currently not allowed for this organization.', {
    error_code: 'oauth_not_allowed_for_organization',
  }),
  unpaid: error(400, 'invalid_request_error', 'Your credit balance is too low to access the API.'),
  forbidden: error(403, 'permission_error', 'A refusal that nobody has listed.'),
  disabled: error(400, 'invalid_request_error', 'This organization has been disabled.'),
  broken: error(500, 'api_error', 'Made-up fault.'),
  noSuchModel: error(404, 'not_found_error', 'model: made-up'),
  tooLong: error(400, 'invalid_request_error', 'prompt is too long: 300000 tokens > 200000 maximum'),
  needsCredits: {
    ...error(429, 'rate_limit_error', 'Usage credits are required for this model.', { error_code: 'credits_required' }),
    headers: unified({ status: 'rejected', 'overage-status': 'rejected' }),
  },
  outOfCredits: refusal(
    429,
    'rate_limit_error',
    unified({ status: 'rejected', 'representative-claim': 'overage', 'overage-status': 'rejected' }),
  ),
  fableLimit: (resetsAt: Date) =>
    refusal(
      429,
      'rate_limit_error',
      unified({
        status: 'rejected',
        reset: epochSeconds(resetsAt),
        'representative-claim': 'seven_day_overage_included',
      }),
    ),
};

function error(status: number, type: string, message: string, details?: object): Reply {
  return { status, json: { type: 'error', error: { type, message, details } } };
}

function refusal(status: number, type: string, headers?: Headers): Reply {
  return { status, headers, json: { type: 'error', error: { type, message: `Made-up ${type}.` } } };
}
