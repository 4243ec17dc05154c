import { join } from 'node:path';
import { fakeCli, prints, put } from '../fake-cli.fixture.js';
import { claude, RESET } from '../samples.fixture.js';
import { planOf } from './identity.js';

const usageReply = (rate_limits: unknown) => ({ subtype: 'success', response: { rate_limits } });
const goodState = { hasCompletedOnboarding: true, oauthAccount: claude.account };

async function read({ status = {}, state = {} as object | string, reply = usageReply(claude.rateLimits) as object }) {
  const response = { type: 'control_response', response: { request_id: 'leeway-usage', ...reply } };
  const usage = `read request; ${prints({ type: 'system' }, response)}; cat`;
  const fake = fakeCli(
    'claude',
    `if [ $1 = auth ]; then ${prints({ ...claude.status, ...status })}; else ${usage}; fi`,
  );
  put(join(fake.profile.folder, '.claude.json'), typeof state === 'string' ? state : { ...goodState, ...state });
  return { ...(await fake.harness.read(fake.profile)), calls: fake.calls() };
}

function cacheAged(minutes: number, accountUuid = 'user') {
  const fetchedAtMs = Date.now() - minutes * 60_000;
  const cachedUsageUtilization = { fetchedAtMs, accountUuid, utilization: claude.rateLimits };
  return { state: { cachedUsageUtilization }, observedAt: new Date(fetchedAtMs).toISOString() };
}

it('reads the identity, the tier and every window, where 1.0 is 1%', async () => {
  const report = await read({});

  expect(report).toMatchObject({ usable: true, identity: 'org:user', email: 'dev@example.test', plan: 'max_20x' });
  expect(report.reason).toBeUndefined();
  expect(report.usage?.windows).toEqual([
    { id: 'session', usedPercent: 1, windowMinutes: 300, resetsAt: RESET },
    { id: 'week', usedPercent: 41, windowMinutes: 10_080, resetsAt: RESET },
    { id: 'week:sonnet', model: 'sonnet', usedPercent: 0, windowMinutes: 10_080, resetsAt: null },
    { id: 'week:fable', model: 'fable', usedPercent: 77, windowMinutes: 10_080, resetsAt: RESET },
  ]);
});

it('keeps a null percentage unknown, passes over new kinds of limit, and notes paid overage', async () => {
  const limits = [{ kind: 'weekly_all', percent: null }, { kind: 'monthly_spend', percent: 5 }, 'new'];

  const { usage } = await read({ reply: usageReply({ limits, extra_usage: { is_enabled: true } }) });

  expect(usage).toMatchObject({ windows: [{ id: 'week', usedPercent: null }], paidOverage: true });
});

it('reads a state file with a byte-order mark, CRLF, accents and other scripts', async () => {
  const email = 'zoë@例え.test';
  const json = JSON.stringify({ ...goodState, oauthAccount: { ...claude.account, emailAddress: email } }, null, 2);

  const report = await read({ status: { email }, state: `\uFEFF${json.replaceAll('\n', '\r\n')}` });

  expect(report).toMatchObject({ email, identity: 'org:user', plan: 'max_20x' });
});

describe('the tier', () => {
  it.each([
    [{ email: 'other@example.test' }, null],
    [{ orgId: 'other' }, null],
    [{ email: 'other@example.test', planTier: 'max_5x' }, 'max_5x'],
    [{ email: 'other@example.test', planTier: 'max_other' }, null],
  ])('and the ids are not taken from a cache of someone else: %j', async (status, plan) => {
    expect(await read({ status })).toMatchObject({ usable: true, identity: null, plan });
  });

  it.each([
    ['max', 'default_claude_max_5x', 'max_20x', 'max_5x'],
    ['max', null, 'max_20x', 'max_20x'],
    ['max', null, undefined, null],
    ['pro', 'default_claude_ai', undefined, 'pro'],
    ['team', 'default_raven', 'other', 'team'],
    ['team', 'default_claude_max_5x', 'other', 'team_premium'],
  ])('of %s, cached as %s and reported as %s, is %s', (subscriptionType, tier, planTier, plan) => {
    expect(planOf({ loggedIn: true, subscriptionType, planTier }, { organizationRateLimitTier: tier })).toBe(plan);
  });
});

describe('the age of a reading', () => {
  it("is the cache's when the CLI serves old numbers", async () => {
    const { state, observedAt } = cacheAged(30);

    expect(await read({ state })).toMatchObject({ usage: { observedAt }, reason: expect.stringContaining('429') });
  });

  it("is the cache's when the CLI has no numbers", async () => {
    const { state, observedAt } = cacheAged(600);

    expect(await read({ state, reply: usageReply(null) })).toMatchObject({ usable: true, usage: { observedAt } });
  });

  it("is never that of another account's cache", async () => {
    expect((await read({ state: cacheAged(30, 'other').state, reply: usageReply(null) })).usage).toBeNull();
  });
});

it.each([
  [
    'signed out',
    { status: { loggedIn: false } },
    /^Signed out\. Sign in: CLAUDE_CONFIG_DIR=\S+work \S+ auth login$/,
    1,
  ],
  ['on an API key', { status: { authMethod: 'api_key' } }, /^Uses an API key, not a subscription/, 1],
  ['on another provider', { status: { apiProvider: 'bedrock' } }, /^Uses the provider bedrock/, 1],
  ['not set up', { state: { hasCompletedOnboarding: undefined } }, /unfinished.*CLAUDE_CONFIG_DIR=\S+ \S+claude$/, 1],
  ['in an unknown state', { status: { loggedIn: 'perhaps' } }, /auth status in a form Leeway does not know/, 1],
  ['corrupt', { state: '{"oauthAcc' }, /\.claude\.json cannot be read as JSON/, 0],
])('a profile that is %s is not usable, and its usage is not asked for', async (_, given, reason, calls) => {
  expect(await read(given)).toMatchObject({
    usable: false,
    reason: expect.stringMatching(reason),
    calls: { length: calls },
  });
});

it.each([
  ['a failed fetch', usageReply(null), /429/],
  ['an older CLI', { subtype: 'error' }, /claude update/],
  ['an unknown shape', usageReply({ five_hour: { utilization: 'high' } }), /form Leeway does not know/],
  ['only unknown windows', usageReply({ fortnight: { utilization: 3 } }), /no usage window/],
])('after %s a profile stays usable, and its usage is unknown', async (_, reply, reason) => {
  expect(await read({ reply })).toMatchObject({
    usable: true,
    identity: 'org:user',
    usage: null,
    reason: expect.stringMatching(reason),
  });
});

it('never gives a report that the hub would refuse', async () => {
  expect(await read({ status: { email: 'a\0b' } })).toMatchObject({ usable: false, email: null });
});
