export const RESET = '2027-01-09T02:00:00.000Z';
export const RESET_SECONDS = Date.parse(RESET) / 1000;
export const SESSION_ID = '0a1b2c3d-0000-4000-8000-000000000001';

export const claude = {
  status: {
    loggedIn: true,
    authMethod: 'claude.ai',
    apiProvider: 'firstParty',
    email: 'dev@example.test',
    orgId: 'org',
    subscriptionType: 'max',
  },
  account: {
    accountUuid: 'user',
    organizationUuid: 'org',
    emailAddress: 'dev@example.test',
    organizationRateLimitTier: 'default_claude_max_20x',
  },
  rateLimits: {
    five_hour: { utilization: 1.0, resets_at: '2027-01-09T02:00:00.000123+00:00' },
    seven_day: { utilization: 41, resets_at: RESET },
    seven_day_opus: null,
    seven_day_sonnet: { utilization: 0, resets_at: null },
    model_scoped: [{ display_name: 'Fable', utilization: 77, resets_at: RESET }],
    extra_usage: { is_enabled: false },
  },
  init: { type: 'system', subtype: 'init', session_id: SESSION_ID, apiKeySource: 'none' },
  says: (text: string, more: object = {}) => ({
    type: 'assistant',
    message: { content: [{ type: 'text', text }] },
    parent_tool_use_id: null,
    ...more,
  }),
  calls: (name: string, input: object) => ({
    type: 'assistant',
    message: { content: [{ type: 'thinking' }, { type: 'tool_use', name, input }] },
  }),
  gets: (content: unknown) => ({ type: 'user', message: { content: [{ type: 'tool_result', content }] } }),
  retry: (error_status: number) => ({ type: 'system', subtype: 'api_retry', retry_delay_ms: 1200, error_status }),
  rateLimit: (info: object) => ({
    type: 'rate_limit_event',
    rate_limit_info: { overageStatus: 'rejected', isUsingOverage: false, ...info },
    written_at: '2027-01-04T09:00:00.000Z',
  }),
  result: (more: object = {}) => ({
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: 'All done.',
    api_error_status: null,
    usage: { input_tokens: 10, cache_creation_input_tokens: 5, cache_read_input_tokens: 100, output_tokens: 7 },
    ...more,
  }),
};

export const codexWindow = (usedPercent: number, windowDurationMins: number) => ({
  usedPercent,
  windowDurationMins,
  resetsAt: RESET_SECONDS,
});
const ordinary = { limitId: 'codex', primary: codexWindow(18, 10_080), secondary: null, planType: 'pro' };
const reserve = { limitId: 'base_model_inference', limitName: 'gpt-reserve', primary: codexWindow(94, 10_080) };

export const codex = {
  account: { account: { type: 'chatgpt', email: 'dev@example.test', planType: 'plus' }, userId: 'user' },
  rateLimits: {
    accountId: 'workspace',
    ordinaryUsageAllowed: true,
    rateLimits: ordinary,
    rateLimitsByLimitId: { codex: ordinary, base_model_inference: reserve },
  },
  started: { type: 'thread.started', thread_id: SESSION_ID },
  item: (item: object, stage = 'completed') => ({ type: `item.${stage}`, item }),
  completed: { type: 'turn.completed', usage: { input_tokens: 120, cached_input_tokens: 20, output_tokens: 8 } },
  failed: (message: string) => ({ type: 'turn.failed', error: { message } }),
};
