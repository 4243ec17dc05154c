import { appendJsonLine, readJsonLines, type SimulatedWindow } from '@leeway/simulation';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { answer } from '../answer.js';
import { emit, type Invocation } from '../invocation.js';
import { type TurnResult, refusal, work } from '../work.js';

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
  lapsed: { error: 'oauth_org_not_allowed', api_error_status: 403, result: 'The simulated plan has ended' },
  failed: { error: 'invalid_request', api_error_status: 400, result: 'API Error: the simulated run failed' },
};

function resultEvent(result: TurnResult): object {
  const base = { type: 'result', subtype: 'success', num_turns: 1, usage: USAGE, permission_denials: [] };
  if (result.kind === 'done') return { ...base, is_error: false, terminal_reason: 'completed', result: result.answer };
  const { error, ...failure } = FAILURES[result.kind];
  return { ...base, is_error: true, terminal_reason: 'api_error', ...failure };
}

function messageEvent(text: string): object {
  return {
    type: 'assistant',
    message: { role: 'assistant', content: [{ type: 'text', text }] },
    parent_tool_use_id: null,
  };
}

function failureEvent(kind: keyof typeof FAILURES): object {
  return { ...messageEvent(FAILURES[kind].result), error: FAILURES[kind].error, is_api_error_message: true };
}

function limitType({ kind, model }: SimulatedWindow): string {
  if (!model) return kind === 'session' ? 'five_hour' : 'seven_day';
  return `seven_day_${model.toLowerCase().replace('fable', 'overage_included')}`;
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
  const result = refusal(invocation, null) ?? { kind: 'done', answer: answer(invocation, asked) };
  if (result.kind !== 'done') emit(failureEvent(result.kind));
  emit(resultEvent(result));
  return result.kind === 'done' ? 0 : 1;
}

export async function run(invocation: Invocation): Promise<number> {
  const prompt = await readAll(process.stdin);
  invocation.record('run', prompt);
  const resumed = invocation.value('--resume');
  const sessionId = resumed ?? invocation.value('--session-id') ?? randomUUID();
  const send = (event: object): void => emit({ ...event, session_id: sessionId, written_at: new Date().toISOString() });
  const system = (subtype: string, fields: object): void => send({ type: 'system', subtype, ...fields });
  const say = (text: string): void => send(messageEvent(text));
  const retry = (attempt: number, kind: 'slowed' | 'overloaded' = 'slowed'): void => {
    const { api_error_status: error_status, error } = FAILURES[kind];
    system('api_retry', { attempt, max_retries: 10, retry_delay_ms: 1000, error_status, error });
  };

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
  const beginTurn = (): void =>
    system('init', {
      cwd: process.cwd(),
      model: model ?? 'simulated',
      apiKeySource: 'none',
      served_by_anthropic: true,
    });
  const background = (): (() => void) => {
    system('background_tasks_changed', { tasks: [{ task_id: 'b1', task_type: 'local_bash', description: 'make' }] });
    send(resultEvent({ kind: 'done', answer: 'The build is still running.' }));
    return () => {
      system('background_tasks_changed', { tasks: [] });
      beginTurn();
    };
  };

  system('session_state_changed', { state: 'running' });
  beginTurn();
  const result = await work(invocation, first.prompt, model, { say, retry, background });
  if (result.kind === 'done') say(result.answer);
  if (result.kind === 'done' || result.kind === 'limit') {
    send(rateLimitEvent(invocation.account()?.windows ?? [], result.kind === 'limit' ? result.window : null));
  }
  if (result.kind === 'slowed' || result.kind === 'overloaded') retry(1, result.kind);
  if (result.kind === 'slowed') send({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected' } });
  if (result.kind !== 'done') send(failureEvent(result.kind));
  send(resultEvent(result));
  system('session_state_changed', { state: 'idle' });
  return result.kind === 'done' ? 0 : 1;
}
