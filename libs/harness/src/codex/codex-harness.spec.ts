import { join } from 'node:path';
import { fakeCli, prints, put } from '../fake-cli.fixture.js';
import { codex, codexWindow, RESET, RESET_SECONDS, SESSION_ID } from '../samples.fixture.js';

/** An app server that gives these replies in order, among notifications and requests of its own. */
function appServer(...replies: object[]): string {
  const lines = [{ result: {} }, ...replies].flatMap((reply, index) => [
    { method: 'account/updated' },
    { id: index + 1, method: 'attestation/generate' },
    { id: index + 1, ...reply },
  ]);
  return `${prints(...lines)}; cat > /dev/null`;
}

const event = (payload: object) => JSON.stringify({ timestamp: '2027-01-04T09:00:00Z', type: 'event_msg', payload });

function read(account: object, limits: object = { result: codex.rateLimits }) {
  const { harness, profile } = fakeCli('codex', appServer({ result: { ...codex.account, ...account } }, limits));
  return harness.read(profile);
}

describe('reading', () => {
  it("names windows by length, counts the ordinary bucket once, and prefers the backend's plan", async () => {
    const report = await read({});

    expect(report).toMatchObject({ usable: true, identity: 'workspace:user', plan: 'pro' });
    expect(report.usage?.windows).toEqual([
      { id: 'week', usedPercent: 18, windowMinutes: 10_080, resetsAt: RESET },
      { id: 'week:gpt-reserve', model: 'gpt-reserve', usedPercent: 94, windowMinutes: 10_080, resetsAt: RESET },
    ]);
  });

  it("passes on the vendor's block and its credits, and invents no window", async () => {
    const rateLimits = { primary: null, secondary: null, credits: { hasCredits: true } };

    const { usage } = await read({}, { result: { ordinaryUsageAllowed: false, rateLimits } });

    expect(usage).toMatchObject({ windows: [], blocked: true, paidOverage: true });
  });

  it.each([
    [{ account: null }, /^Signed out\. Sign in: CODEX_HOME=\S+work \S+ login$/],
    [{ account: { type: 'apiKey' } }, /^Uses an API key/],
    [{ account: null, requiresOpenaiAuth: false }, /^Uses another model provider/],
    [{ account: 7 }, /account\/read in a form Leeway does not know/],
  ])('is not usable with %j', async (account, reason) => {
    expect(await read(account)).toMatchObject({ usable: false, reason: expect.stringMatching(reason) });
  });

  it.each([
    ['GET /usage failed: 429 Too Many Requests; body={"email":"x"}', 'OpenAI answered 429 Too Many Requests.'],
    ['Decode error; content-type=application/json; body={"email":"x"}', 'Decode error.'],
  ])("stays usable when the usage read fails, and repeats none of the vendor's reply", async (message, cause) => {
    expect(await read({}, { error: { code: -32603, message } })).toMatchObject({
      usable: true,
      email: 'dev@example.test',
      usage: null,
      reason: `Codex could not answer account/rateLimits/read: ${cause}`,
    });
  });

  it('asks again before calling a profile signed out', async () => {
    const loser = appServer({ result: { account: null } });
    const winner = appServer({ result: codex.account }, { result: codex.rateLimits });
    const { harness, profile } = fakeCli('codex', `if mkdir raced; then ${loser}; else ${winner}; fi`);

    expect(await harness.read(profile)).toMatchObject({ usable: true, identity: 'workspace:user' });
  });
});

describe('following up a limit', () => {
  const limit = { kind: 'limit', sessionId: SESSION_ID, limit: {} } as const;
  const reserveFull = event({
    type: 'token_count',
    rate_limits: {
      limit_id: 'base_model_inference',
      limit_name: 'gpt-reserve',
      primary: { used_percent: 100, window_minutes: 10_080, resets_at: RESET_SECONDS },
    },
  });
  function followUp(rollout: string[], script: string) {
    const { harness, profile } = fakeCli('codex', script);
    put(join(profile.folder, `sessions/2027/rollout-${SESSION_ID}.jsonl`), rollout.join('\n'));
    return harness.followUp(profile, limit);
  }

  it('takes the bucket and its reset from the transcript', async () => {
    expect((await followUp([reserveFull], 'exit 1')).limit).toEqual({ resetsAt: RESET, model: 'gpt-reserve' });
  });

  it("ignores an earlier turn's figures, which may be another account's, and asks instead", async () => {
    const usage = appServer({ result: { rateLimits: { primary: codexWindow(100, 300) } } });

    expect((await followUp([reserveFull, event({ type: 'task_started' })], usage)).limit).toEqual({ resetsAt: RESET });
  });

  it('keeps the outcome when nothing more can be learnt', async () => {
    expect(await followUp([], 'exit 1')).toEqual(limit);
  });
});

it('runs without the room hook on a Codex that cannot list hooks', async () => {
  const { harness, profile } = fakeCli('codex', appServer({ error: { message: 'Unknown method' } }));
  const roomHook = { program: 'hold', args: [], timeoutSeconds: 60 };

  const { args } = await harness.launch({
    profile,
    cwd: '/',
    model: null,
    permission: 'edit',
    roomHook,
    resume: SESSION_ID,
  });

  expect(args.join(' ')).toMatch(new RegExp(`-C / -s workspace-write resume ${SESSION_ID} -$`));
});

it("counts only a resumed thread's latest turn", async () => {
  const { harness, profile } = fakeCli('codex', 'exit 1');
  const turn = (input_tokens: number, cached_input_tokens: number, output_tokens: number) => [
    event({ type: 'task_started' }),
    event({ type: 'token_count', info: { total_token_usage: { input_tokens, cached_input_tokens, output_tokens } } }),
    event({ type: 'token_count', info: null }),
  ];
  put(join(profile.folder, `sessions/${SESSION_ID}.jsonl`), [...turn(120, 20, 8), ...turn(500, 50, 18)].join('\n'));
  const tokens = { input: 450, cachedInput: 50, output: 18 };

  const outcome = await harness.followUp(profile, { kind: 'done', sessionId: SESSION_ID, resumed: true, tokens });

  expect(outcome.tokens).toEqual({ input: 350, cachedInput: 30, output: 10 });
});
