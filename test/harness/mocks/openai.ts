import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type MockAccount, epochSeconds, type ScriptedModel, type ModelStep } from './model.js';
import type { Headers, Reply } from './reply.js';

const SESSION_MINUTES = 300;
const WEEK_MINUTES = 10_080;

/** Codex does not check the signature. */
export function codexToken({ name, plan }: MockAccount): string {
  const claims = {
    email: `${name}@example.test`,
    exp: Date.UTC(2100, 0) / 1000,
    'https://api.openai.com/auth': {
      chatgpt_plan_type: plan,
      chatgpt_user_id: `user-${name}`,
      chatgpt_account_id: `org-${name}`,
    },
  };
  return [{ alg: 'none' }, claims, 'made-up']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
}

export function signInToCodex(account: MockAccount, folder: string, origin: string): void {
  const token = codexToken(account);
  const tokens = { id_token: token, access_token: token, refresh_token: 'made-up', account_id: `org-${account.name}` };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'auth.json'), JSON.stringify({ auth_mode: 'chatgpt', last_refresh: new Date(), tokens }));
  writeFileSync(
    join(folder, 'config.toml'),
    `# Newer models call their tools from code, which a script of plain calls cannot do.
model = "gpt-5.5"
chatgpt_base_url = "${origin}/backend-api/"
openai_base_url = "${origin}/backend-api/codex"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
daemon_auto_start = false
daemon_updates = false
enable_request_compression = false
`,
  );
}

export async function answerAsOpenAi(
  model: ScriptedModel,
  account: MockAccount | undefined,
  path: string,
  body: string,
): Promise<Reply> {
  if (path === '/oauth/token') return refusal(401, { code: 'refresh_token_reused' });
  if (!account || account.revoked) return refusal(401, { code: 'token_expired' });
  switch (path) {
    case '/backend-api/wham/accounts/check': {
      const routing = { workspace_backend_origin: 'NO_CONSTRAINT', account_routing_override: 'NO_CONSTRAINT' };
      return { status: 200, json: { accounts: [{ id: `org-${account.name}`, name: 'Example', ...routing }] } };
    }
    case '/backend-api/wham/usage':
      account.usageReads += 1;
      if (account.usageStatus !== 200) return refusal(account.usageStatus, {});
      return { status: 200, json: { ...usageOf(account), ...account.usageFields } };
    case '/backend-api/codex/models':
      return { status: 200, json: { models: [] } };
    case '/backend-api/codex/responses':
      return replyTo(await model.respond({ account, body }, body.includes('"name":"exec_command"')), account);
    default:
      return refusal(404, {});
  }
}

function usageOf(account: MockAccount): object {
  const window = (percent: number, minutes: number, resetsAt: Date) => ({
    used_percent: percent,
    limit_window_seconds: minutes * 60,
    reset_after_seconds: epochSeconds(resetsAt) - epochSeconds(new Date()),
    reset_at: epochSeconds(resetsAt),
  });
  const usedUp = account.sessionPercent >= 100 || account.weekPercent >= 100;
  const reserve = window(account.modelWeekPercent, WEEK_MINUTES, account.weekResetsAt);
  return {
    user_id: `user-${account.name}`,
    account_id: `org-${account.name}`,
    plan_type: account.plan,
    rate_limit: {
      allowed: !usedUp,
      limit_reached: usedUp,
      primary_window: window(account.sessionPercent, SESSION_MINUTES, account.sessionResetsAt),
      secondary_window: window(account.weekPercent, WEEK_MINUTES, account.weekResetsAt),
    },
    additional_rate_limits: [
      {
        limit_name: 'gpt-reserve',
        metered_feature: 'base_model_inference',
        rate_limit: { allowed: true, limit_reached: false, primary_window: reserve, secondary_window: null },
      },
    ],
    credits: { has_credits: false, unlimited: false, balance: '0' },
  };
}

function replyTo(step: ModelStep, account: MockAccount): Reply {
  if ('reply' in step) return step.reply;
  if ('fail' in step) {
    if (step.fail === 'unauthorized') return refusal(401, { code: 'token_expired' });
    if (step.fail === 'overload') return refusal(503, { code: 'server_is_overloaded' });
    if (step.fail === 'rate-limit') return refusal(429, {}, { 'retry-after': 1 });
    const resetsAt = account.weekPercent >= 100 ? account.weekResetsAt : account.sessionResetsAt;
    const error = { type: 'usage_limit_reached', plan_type: account.plan, resets_at: epochSeconds(resetsAt) };
    return refusal(429, error, quotaHeaders(account));
  }
  const id = `resp_${randomUUID()}`;
  const usage = { input_tokens: 120, input_tokens_details: { cached_tokens: 20 }, output_tokens: 8, total_tokens: 128 };
  const events = [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: itemOf(step) },
    { type: 'response.completed', response: { id, usage } },
  ];
  return { status: 200, headers: quotaHeaders(account), events };
}

function itemOf(step: Exclude<ModelStep, { fail: string } | { reply: Reply }>): object {
  if ('say' in step) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: step.say }] };
  const call = { type: 'function_call', call_id: `call_${randomUUID()}` };
  if ('shell' in step) return { ...call, name: 'exec_command', arguments: JSON.stringify({ cmd: step.shell }) };
  if ('tool' in step)
    return { ...call, namespace: step.namespace, name: step.tool, arguments: JSON.stringify(step.input) };
  const { server, tool, input } = step.mcp;
  return { ...call, namespace: `mcp__${server}`, name: tool, arguments: JSON.stringify(input) };
}

function quotaHeaders(account: MockAccount): Headers {
  return {
    'x-codex-primary-used-percent': account.sessionPercent,
    'x-codex-primary-window-minutes': SESSION_MINUTES,
    'x-codex-primary-reset-at': epochSeconds(account.sessionResetsAt),
    'x-codex-secondary-used-percent': account.weekPercent,
    'x-codex-secondary-window-minutes': WEEK_MINUTES,
    'x-codex-secondary-reset-at': epochSeconds(account.weekResetsAt),
  };
}

export const openAiErrors = {
  lapsed: refusal(429, { type: 'usage_not_included' }),
  unlisted: refusal(400, { message: 'A refusal that nobody has listed.' }),
  noSuchModel: refusal(404, { code: 'model_not_found' }),
  tooLong: failedResponse({ code: 'context_length_exceeded', message: 'Too long.' }),
};

function failedResponse(error: object): Reply {
  return { status: 200, events: [{ type: 'response.failed', response: { id: 'resp_failed', error } }] };
}

function refusal(status: number, error: object, headers?: Headers): Reply {
  return { status, headers, json: { error: { message: 'Made-up refusal.', ...error } } };
}
