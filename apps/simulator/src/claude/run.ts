import { appendJsonLine, readJsonLines, type SimulatedWindow } from '@leeway/simulation';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { answer } from '../answer.js';
import { emit, type Invocation } from '../invocation.js';
import { type Ending, refusal, work } from '../work.js';

const USAGE = { input_tokens: 1200, cache_creation_input_tokens: 0, cache_read_input_tokens: 8000, output_tokens: 400 };

/** What the `result` event adds for each API failure, and the `error` of the message before it. */
const FAILURES = {
  limit: {
    error: 'rate_limit',
    api_error_status: 429,
    api_error: 'usage_limit_reached',
    result: "You've hit your limit",
  },
  slowed: { error: 'rate_limit', api_error_status: 429, result: 'API Error: Server is temporarily limiting requests' },
  overloaded: { error: 'server_error', api_error_status: 529, result: 'API Error: Overloaded' },
  'signed-out': {
    error: 'authentication_failed',
    api_error_status: null,
    api_error: 'no_credential',
    result: 'Not logged in',
  },
  failed: { error: 'invalid_request', api_error_status: 400, result: 'API Error: the simulated run failed' },
};

function resultEvent(ending: Ending): object {
  const base = { type: 'result', subtype: 'success', num_turns: 1, usage: USAGE, permission_denials: [] };
  if (ending.kind === 'done') return { ...base, is_error: false, terminal_reason: 'completed', result: ending.answer };
  const { error, ...failure } = FAILURES[ending.kind];
  return { ...base, is_error: true, terminal_reason: 'api_error', ...failure };
}

function limitType({ kind, model }: SimulatedWindow): string {
  return kind === 'session' ? 'five_hour' : model ? `seven_day_${model.toLowerCase()}` : 'seven_day';
}

function rateLimitEvent(windows: SimulatedWindow[], usedUp: SimulatedWindow | null): object {
  const meters = windows
    .filter(({ model }) => !model)
    .map(
      (window) =>
        [
          limitType(window),
          { utilization: Math.floor(window.usedPercent) / 100, resetsAt: window.resetsAtMs / 1000 },
        ] as const,
    );
  const verdict = usedUp
    ? { status: 'rejected', rateLimitType: limitType(usedUp), resetsAt: usedUp.resetsAtMs / 1000 }
    : { status: 'allowed' };
  return {
    type: 'rate_limit_event',
    rate_limit_info: { ...verdict, isUsingOverage: false, unifiedWindows: Object.fromEntries(meters) },
  };
}

export async function question(invocation: Invocation): Promise<number> {
  const asked = await readAll(process.stdin);
  const ending = refusal(invocation, null) ?? { kind: 'done', answer: answer(invocation, asked) };
  emit(resultEvent(ending));
  return ending.kind === 'done' ? 0 : 1;
}

export async function run(invocation: Invocation): Promise<number> {
  const prompt = await readAll(process.stdin);
  invocation.record('run', prompt);
  const resumed = invocation.value('--resume');
  const sessionId = resumed ?? invocation.value('--session-id') ?? randomUUID();
  const send = (event: object): void => emit({ ...event, session_id: sessionId, written_at: new Date().toISOString() });
  const say = (text: string, extra: object = {}): void =>
    send({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'text', text }] },
      parent_tool_use_id: null,
      ...extra,
    });
  const retry = (attempt: number): void =>
    send({
      type: 'system',
      subtype: 'api_retry',
      attempt,
      max_retries: 10,
      retry_delay_ms: 1000,
      error_status: 429,
      error: 'rate_limit',
    });

  const transcript = join(
    invocation.profileFolder,
    'projects',
    process.cwd().replace(/[^a-zA-Z0-9]/g, '-'),
    `${sessionId}.jsonl`,
  );
  if (resumed && !existsSync(transcript)) {
    const errors = [`No conversation found with session ID: ${resumed}`];
    send({
      type: 'result',
      subtype: 'error_during_execution',
      is_error: true,
      errors,
      startup_failure_reason: 'resume_target_not_found',
    });
    return 1;
  }
  mkdirSync(dirname(transcript), { recursive: true });
  appendJsonLine(transcript, { prompt });
  const [first] = readJsonLines(transcript) as [{ prompt: string }];

  const model = invocation.value('--model');
  send({
    type: 'system',
    subtype: 'init',
    cwd: process.cwd(),
    model: model ?? 'simulated',
    apiKeySource: 'none',
    mcp_servers: [],
  });
  const ending = await work(invocation, first.prompt, model, { say, retry });
  if (ending.kind === 'done') say(ending.answer);
  if (ending.kind === 'done' || ending.kind === 'limit') {
    send(rateLimitEvent(invocation.account()?.windows ?? [], ending.kind === 'limit' ? ending.window : null));
  }
  if (ending.kind === 'slowed') retry(1);
  if (ending.kind !== 'done')
    say(FAILURES[ending.kind].result, { error: FAILURES[ending.kind].error, is_api_error_message: true });
  send(resultEvent(ending));
  return ending.kind === 'done' ? 0 : 1;
}
