import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { localUsage } from '@leeway/allocation';
import { diagnose, stillRefused } from '@leeway/harness';
import { anthropicErrors as anthropic } from './mocks/anthropic.js';
import { epochSeconds } from './mocks/model.js';
import { openAiErrors as openAi } from './mocks/openai.js';
import type { Reply } from './mocks/reply.js';
import { hoursFromNow, startVendors, type Vendors } from './mocks/vendors.js';
import { projectWith, run, signedIn } from './real-cli.fixture.js';

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

async function diagnosed(
  { harness, profile }: ReturnType<typeof signedIn>,
  prompt: string,
  model: string | null = null,
) {
  return diagnose(harness, { profile, model }, (await run(harness, prompt, { profile, model })).outcome);
}

describe('whose trouble it is', () => {
  it.each<['claude' | 'codex', string, Reply, string, string]>([
    ['claude', 'a lapsed plan', anthropic.lapsed, 'signed-out', 'account'],
    ['claude', 'an unpaid bill', anthropic.unpaid, 'signed-out', 'account'],
    ['claude', 'a limit with no end', anthropic.outOfCredits, 'signed-out', 'account'],
    ['claude', 'an unlisted 403', anthropic.forbidden, 'signed-out', 'profile'],
    ['claude', 'an unlisted 400', anthropic.disabled, 'signed-out', 'profile'],
    ['claude', 'a 500', anthropic.broken, 'slowed', 'profile'],
    ['claude', 'a dropped connection', { status: 0 }, 'slowed', 'profile'],
    ['codex', 'a lapsed plan', openAi.lapsed, 'signed-out', 'account'],
    ['codex', 'an unlisted 400', openAi.unlisted, 'signed-out', 'profile'],
  ])('%s: %s on every request sets it aside until that is mended', async (name, _, reply, kind, scope) => {
    const signed = signedIn(vendors, name);
    const { harness, profile, account } = signed;
    account.refusal = reply;

    const { outcome, refusal } = await diagnosed(signed, 'Hello.');

    expect(outcome).toMatchObject({ kind, setAside: scope });
    expect(refusal).toMatchObject({ scope, reason: outcome.reason });
    expect(await stillRefused(harness, profile, refusal!)).toBe(true);
    account.refusal = undefined;
    expect(await stillRefused(harness, profile, refusal!)).toBe(false);
  });

  it.each<['claude' | 'codex', string, Reply]>([
    ['claude', 'too long', anthropic.tooLong],
    ['claude', 'forbidden', anthropic.forbidden],
    ['claude', 'answered like a lapsed plan', anthropic.lapsed],
    ['codex', 'too long', openAi.tooLong],
    ['codex', 'met with an unlisted 400', openAi.unlisted],
  ])('%s: a prompt that is %s fails, and sets nothing aside', async (name, marker, reply) => {
    vendors.model.script(`${name} ${marker}`, { reply });

    const { outcome, refusal } = await diagnosed(signedIn(vendors, name), `${name} ${marker}`);

    expect([outcome.kind, outcome.setAside, refusal]).toEqual(['failed', undefined, undefined]);
  });

  it.each<['claude' | 'codex', string, Reply]>([
    ['claude', 'fable', anthropic.needsCredits],
    ['claude', 'made-up', anthropic.noSuchModel],
    ['codex', 'made-up', openAi.noSuchModel],
  ])('%s: a refusal of %s sets only that model aside', async (name, model, reply) => {
    const signed = signedIn(vendors, name);
    signed.account.refusal = { ...reply, model };

    const { outcome, refusal } = await diagnosed(signed, 'Hello.', model);

    expect(outcome).toMatchObject({ kind: 'failed', setAside: 'model', limit: { model } });
    expect(refusal).toBeUndefined();
  });

  it("claude: Fable's own limit is Fable's alone", async () => {
    const signed = signedIn(vendors, 'claude');
    const resetsAt = hoursFromNow(72);
    signed.account.refusal = { ...anthropic.fableLimit(resetsAt), model: 'fable' };

    expect((await diagnosed(signed, 'Hello.', 'fable')).outcome).toMatchObject({
      kind: 'limit',
      limit: { model: 'fable', resetsAt: resetsAt.toISOString() },
    });
  });

  it('codex: with no network it gives up, to be tried again later', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const config = join(profile.folder, 'config.toml');
    // Nothing listens there, in a network that has only this test's servers.
    writeFileSync(config, readFileSync(config, 'utf8').replace(/(openai_base_url = "https:..127.0.0.1):\d+/, '$1:1'));

    expect((await run(harness, 'Hello.', { profile })).outcome).toMatchObject({ kind: 'slowed', setAside: 'profile' });
  });
});

describe('a seat with only a spend cap', () => {
  const ranked = async ({ harness, profile }: ReturnType<typeof signedIn>) =>
    localUsage([await harness.read(profile)], { machine: 'here', nowMs: Date.now() }).accounts[0]!;

  it.each([40, 100])('is shown by claude as %d%% of that cap', async (utilization) => {
    const signed = signedIn(vendors, 'claude');
    const extra_usage = { is_enabled: true, monthly_limit: 5000, used_credits: 50 * utilization, utilization };
    signed.account.usageFields = { five_hour: null, seven_day: null, limits: [], extra_usage };

    expect(await ranked(signed)).toMatchObject({
      eligible: utilization < 100,
      reason: expect.stringMatching(new RegExp(`spend cap (is )?${utilization}% used`)),
    });
  });

  it.each([40, 100])('is shown by codex as %d%% of that cap', async (used) => {
    const signed = signedIn(vendors, 'codex');
    const reset = hoursFromNow(240);
    const individual_limit = {
      ...{
        limit: '100',
        used: `${used}`,
        remaining: `${100 - used}`,
        used_percent: used,
        remaining_percent: 100 - used,
      },
      ...{ reset_after_seconds: 240 * 3600, reset_at: epochSeconds(reset) },
    };
    const spend_control = { reached: used === 100, individual_limit };
    signed.account.usageFields = { rate_limit: null, additional_rate_limits: [], spend_control };

    expect(await ranked(signed)).toMatchObject({
      eligible: used < 100,
      reason: expect.stringMatching(new RegExp(`spend cap (is )?${used}% used`)),
      usage: { windows: [{ id: 'spend-cap', resetsAt: reset.toISOString() }] },
    });
  });
});

describe('who pays', () => {
  let gatewayRequests = 0;
  const gateway = createServer((_, response) => void (gatewayRequests++, response.writeHead(400).end()));
  beforeAll(() => once(gateway.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void gateway.close());
  const gatewayEnv = () => ({
    ANTHROPIC_AUTH_TOKEN: 'made-up',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`,
  });

  it.each([
    ['a gateway', () => ({ env: gatewayEnv() })],
    ['an API key', () => ({ env: { ANTHROPIC_API_KEY: 'sk-made-up' }, apiKeyHelper: 'echo sk-made-up' })],
    ['another provider', () => ({ env: { CLAUDE_CODE_USE_BEDROCK: '1' } })],
    ["another's token", () => ({ env: { ANTHROPIC_CUSTOM_HEADERS: 'Authorization: Bearer made-up' } })],
  ])("is the account, when a repository's settings name %s", async (marker, settings) => {
    const { harness, profile, account } = signedIn(vendors, 'claude');

    const { outcome } = await run(harness, `pays: ${marker}`, { profile, cwd: projectWith(settings()) });

    expect(outcome.kind).toBe('done');
    expect(vendors.model.requestsWith(`pays: ${marker}`).map((request) => request.account)).toEqual([account]);
    expect(gatewayRequests).toBe(0);
  });

  it("is the account for the planner's question, when the profile's settings name a gateway", async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    writeFileSync(join(profile.folder, 'settings.json'), JSON.stringify({ env: gatewayEnv() }));

    expect(await harness.ask(profile, { instructions: 'Plan.', text: '?', deadlineMs: 120_000 })).toMatchObject({
      ok: true,
    });
    expect(gatewayRequests).toBe(0);
  });
});
