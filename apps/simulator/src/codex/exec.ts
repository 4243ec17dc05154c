import { randomUUID } from 'node:crypto';
import { text as readAll } from 'node:stream/consumers';
import { answer } from '../answer.js';
import { emit, type Invocation } from '../invocation.js';
import { type TurnResult, refusal, work } from '../work.js';
import { Rollout } from './rollout.js';

const USAGE = { input_tokens: 9200, cached_input_tokens: 8000, output_tokens: 400, reasoning_output_tokens: 0 };

const FAILURES = {
  limit: { message: 'You’ve hit your usage limit. Try again later.', codexErrorInfo: 'usageLimitExceeded' },
  slowed: {
    message: 'exceeded retry limit, last status: 429 Too Many Requests',
    codexErrorInfo: { responseTooManyFailedAttempts: { httpStatusCode: 429 } },
  },
  overloaded: {
    message: 'Selected model is at capacity. Please try a different model.',
    codexErrorInfo: 'serverOverloaded',
  },
  'signed-out': {
    message: 'Your access token could not be refreshed. Please log out and sign in again.',
    codexErrorInfo: 'unauthorized',
  },
  lapsed: { message: 'To use Codex with your ChatGPT plan, upgrade to Plus.', codexErrorInfo: 'usageLimitExceeded' },
  failed: { message: 'The simulated run failed.', codexErrorInfo: 'other' },
};

function say(text: string): void {
  emit({ type: 'item.completed', item: { id: randomUUID(), type: 'agent_message', text } });
}

function retry(attempt: number): void {
  emit({ type: 'error', message: `Reconnecting... ${attempt}/5 (rate limit exceeded: slow down)` });
}

function endTurn(result: TurnResult): number {
  if (result.kind === 'done') {
    say(result.answer);
    emit({ type: 'turn.completed', usage: USAGE });
    return 0;
  }
  const { message } = FAILURES[result.kind];
  emit({ type: 'error', message });
  emit({ type: 'turn.failed', error: { message } });
  return 1;
}

export async function exec(invocation: Invocation): Promise<number> {
  const prompt = await readAll(process.stdin);
  const resumed = invocation.value('resume');
  const threadId = resumed ?? randomUUID();
  const startTurn = (): void => {
    emit({ type: 'thread.started', thread_id: threadId });
    emit({ type: 'turn.started' });
  };
  if (invocation.has('--ephemeral')) {
    startTurn();
    return endTurn(refusal(invocation, null) ?? { kind: 'done', answer: answer(invocation, prompt) });
  }

  invocation.record('run', prompt);
  const rollout = resumed
    ? Rollout.find(invocation.profileFolder, threadId)
    : Rollout.start(invocation.profileFolder, threadId);
  if (!rollout) {
    console.error(`Error: thread/resume failed: no rollout found for thread id ${threadId} (code -32600)`);
    return 1;
  }
  startTurn();
  rollout.event({ type: 'task_started' });
  const result = await work(invocation, rollout.turns[0]?.prompt ?? prompt, invocation.value('-m', '--model'), {
    say,
    retry,
  });
  const answered = result.kind === 'done' || result.kind === 'limit';
  rollout.meter(result.kind === 'done' ? USAGE : null, (answered && invocation.account()?.windows) || []);
  if (result.kind === 'slowed') retry(1);
  rollout.add(result.kind === 'done' ? { prompt } : { prompt, error: FAILURES[result.kind] });
  return endTurn(result);
}
