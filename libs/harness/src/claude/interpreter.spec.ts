import { interpret } from '../fake-cli.fixture.js';
import { claude, RESET, RESET_SECONDS, SESSION_ID } from '../samples.fixture.js';
import { ClaudeInterpreter } from './interpreter.js';

const { init, says, calls, gets, retry, rateLimit, result } = claude;
const run = (lines: (object | string)[], exit = {}) => interpret(new ClaudeInterpreter(), [init, ...lines], exit);
const failure = (more: object) => result({ is_error: true, result: 'It went wrong.', ...more });

it('turns a run into a readable log, a result and a token count', () => {
  const { log, outcome, events } = run([
    { type: 'system', subtype: 'something_new' },
    calls('Bash', { description: 'Test', command: 'npm test' }),
    gets([{ type: 'text', text: '1\n2\n3\n4\n5\n6\n7\n8\n9\n10' }]),
    'A stray warning',
    says('All done.'),
    result(),
  ]);

  expect(log).toBe(
    '→ Bash npm test\n  1\n  2\n  3\n  4\n  5\n  6\n  7\n  8\n  … 2 more lines\nA stray warning\nAll done.\n',
  );
  expect(events).toEqual([{ type: 'finished' }]);
  expect(outcome).toEqual({
    kind: 'done',
    exitCode: 0,
    result: 'All done.',
    sessionId: SESSION_ID,
    tokens: { input: 15, cachedInput: 100, output: 7 },
  });
});

it.each([
  ['slowed', 'a short 429', [rateLimit({ status: 'rejected' }), failure({ api_error_status: 429 })]],
  ['slowed', 'an overload', [failure({ api_error_status: 529 })]],
  ['limit', 'a used-up plan', [failure({ api_error_status: 429, api_error: 'usage_limit_reached' })]],
  ['signed-out', 'a 401', [says('No.', { error: 'authentication_failed' }), failure({})]],
  ['signed-out', 'no credential', [failure({ api_error: 'no_credential' })]],
  ['failed', 'a 400', [rateLimit({ status: 'allowed', resetsAt: RESET_SECONDS }), failure({ api_error_status: 400 })]],
  ['failed', 'an interrupt', [failure({ subtype: 'error_during_execution' })]],
])('is %s after %s, whatever the subtype and exit code say', (kind, _, lines) => {
  expect(run(lines).outcome).toMatchObject({ kind, reason: 'It went wrong.' });
});

it.each([
  ['five_hour', { resetsAt: RESET }],
  ['seven_day_opus', { resetsAt: RESET, model: 'opus' }],
  ['seven_day_overage_included', { resetsAt: RESET, model: 'fable' }],
])('says what a %s limit covers, and keeps the last real words', (rateLimitType, limit) => {
  const { outcome } = run([
    says('Halfway.'),
    says('From a subagent.', { parent_tool_use_id: 'tool' }),
    rateLimit({ status: 'rejected', resetsAt: RESET_SECONDS, rateLimitType }),
    says("You've hit your limit", { error: 'rate_limit' }),
    failure({ api_error_status: 429 }),
  ]);

  expect([outcome.kind, outcome.limit, outcome.result]).toEqual(['limit', limit, 'Halfway.']);
});

it('reports a slow-down for a 429 or an overload, and for no other retry', () => {
  const slowDown = { type: 'slow-down', retryAfterMs: 1200 };

  expect(run([retry(429), retry(401), retry(500), retry(529)]).events).toEqual([slowDown, slowDown]);
});

it('reads 0.85 from the stream as 85%, dated by the line', () => {
  const unifiedWindows = { seven_day: { utilization: 0.85, resetsAt: RESET_SECONDS } };
  const windows = [{ id: 'week', usedPercent: 85, windowMinutes: 10_080, resetsAt: RESET }];

  expect(run([rateLimit({ status: 'allowed', unifiedWindows })]).events[0]).toEqual({
    type: 'reading',
    reading: { observedAt: '2027-01-04T09:00:00.000Z', windows },
  });
});

it('fails a run that bills an API key, even if it finished first', () => {
  const { events, outcome } = run([{ ...init, apiKeySource: 'apiKeyHelper' }, result()]);

  expect(outcome).toMatchObject({ kind: 'failed', reason: expect.stringContaining('apiKeyHelper') });
  expect(events).toContainEqual({ type: 'wrong-payer', reason: outcome.reason });
});

it("fails a run that an administrator's settings send through a gateway", () => {
  const { outcome } = run([{ ...init, served_by_anthropic: false }, result()]);

  expect(outcome).toMatchObject({ kind: 'failed', reason: expect.stringContaining('a gateway') });
});

it('forgets an answer once another turn has begun', () => {
  const { events, outcome } = run([result(), init], { exitCode: 143 });

  expect([events, outcome.kind]).toEqual([[{ type: 'finished' }, { type: 'working' }], 'failed']);
});

it('says what an older version killed as it exited', () => {
  const pending = { type: 'system', subtype: 'background_tasks_changed', tasks: [{ description: 'make' }] };

  const { outcome } = run([pending, result(), { ...pending, tasks: [] }]);

  expect(outcome).toMatchObject({ kind: 'done', reason: 'It ended without waiting for “make”.' });
});

it('shows the tools that a successful run was denied', () => {
  const denials = [{ tool_name: 'Bash' }, { tool_name: 'Bash' }, { tool_name: 'Write' }];

  expect(run([result({ permission_denials: denials })]).outcome.deniedTools).toEqual(['Bash', 'Write']);
});

it('trusts the last word over the exit, and without one quotes stderr', () => {
  expect(run([result()], { exitCode: null, signal: 'SIGKILL' }).outcome.kind).toBe('done');
  expect(run([], { exitCode: 1, stderr: 'Cannot be used as root\n' }).outcome).toMatchObject({
    kind: 'failed',
    reason: 'Claude Code exited with code 1 without an answer: Cannot be used as root',
  });
});

it.each([
  [
    'Bash',
    { command: 'npm test' },
    "It was not allowed to run “npm test”. To allow that, run on its machine: leeway allow --tool 'Bash(npm test)'",
  ],
  ['Bash', { command: 'make | tail' }, "a rule such as: leeway allow --tool 'Bash(npm test *)'"],
  ['Write', { file_path: '/elsewhere' }, 'to use Write outside its folder'],
  [
    'WebFetch',
    { url: 'https://example.test' },
    'to use WebFetch. To allow that, run on its machine: leeway allow --tool WebFetch',
  ],
])('says how to allow a denied %s %j', (tool_name, tool_input, advice) => {
  const { outcome } = run([result({ permission_denials: [{ tool_name, tool_input }] })]);

  expect(outcome).toMatchObject({ kind: 'done', reason: expect.stringContaining(advice) });
});
