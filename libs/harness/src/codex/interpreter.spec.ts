import { interpret } from '../fake-cli.fixture.js';
import { codex, SESSION_ID } from '../samples.fixture.js';
import { CodexInterpreter } from './interpreter.js';

const { started, item, completed, failed } = codex;
const run = (lines: object[], exit = {}) => interpret(new CodexInterpreter(), [started, ...lines], exit);

it('turns a run into a readable log, a result and a token count', () => {
  const command = { type: 'command_execution', command: 'make', aggregated_output: 'Broken\n', status: 'failed' };
  const refused = { message: 'MCP tool call requires approval, but approval policy is never' };

  const { log, outcome } = run([
    item(command, 'started'),
    item(command),
    item({ type: 'file_change', changes: [{ path: 'main.c' }] }),
    item({ type: 'mcp_tool_call', server: 'db', tool: 'drop', error: refused }),
    item({ type: 'agent_message', text: 'Fixed.' }),
    completed,
  ]);

  expect(log).toBe(`→ shell make\n  Broken\n→ edit main.c\n  ${refused.message}\nFixed.\n`);
  expect(outcome).toEqual({
    kind: 'done',
    exitCode: 0,
    result: 'Fixed.',
    reason: 'It was not allowed to use db.drop.',
    deniedTools: ['db.drop'],
    sessionId: SESSION_ID,
    tokens: { input: 100, cachedInput: 20, output: 8 },
  });
});

it.each([
  ['limit', 'You’ve hit your usage limit. Try again at 5:19 PM.'],
  ['limit', 'Your workspace is out of credits. Add more.'],
  ['slowed', 'exceeded retry limit, last status: 429 Too Many Requests'],
  ['slowed', 'Selected model is at capacity. Please try a different model.'],
  ['signed-out', 'Your access token could not be refreshed because it was already used.'],
  ['signed-out', 'unexpected status 401 Unauthorized: missing bearer'],
  ['failed', '{"detail":"The prompt says: rate limit exceeded"}'],
])('is %s after "%s"', (kind, reason) => {
  expect(run([failed(reason)], { exitCode: 1 }).outcome).toMatchObject({ kind, reason });
});

it.each([
  ['account', 'unexpected status 402 Payment Required: {"detail":{"code":"deactivated_workspace"}}'],
  ['profile', 'stream disconnected before completion: error sending request'],
  ['profile', 'We’re currently experiencing high demand, which may cause temporary errors.'],
  [undefined, 'unexpected status 403 Forbidden'],
])('suspects the %s after "%s"', (scope, reason) => {
  expect(run([failed(reason)], { exitCode: 1 }).outcome.setAside).toBe(scope);
});

it('names the model when only that one is used up', () => {
  const { outcome } = run([failed('You’ve hit your usage limit for GPT-5.3-Codex-Spark. Switch to another model.')]);

  expect(outcome.limit).toEqual({ model: 'gpt-5.3-codex-spark' });
});

it('takes retries for slow-downs only when the provider asked, and never for failures', () => {
  const retry = (cause: string) => ({ type: 'error', message: `Reconnecting... 1/5 (${cause})` });

  const { events, outcome } = run([
    retry('exceeded retry limit, last status: 429 Too Many Requests'),
    retry('workspace routing discovery failed'),
    retry('rate limit exceeded: Please try again in 1.5s.'),
    completed,
  ]);

  expect(events.slice(0, -1)).toEqual([
    { type: 'slow-down', retryAfterMs: null },
    { type: 'slow-down', retryAfterMs: 1500 },
  ]);
  expect(outcome.kind).toBe('done');
});

it('does not take a clean exit in mid-turn for success', () => {
  expect(run([item({ type: 'agent_message', text: 'Starting.' })]).outcome.kind).toBe('failed');
});
