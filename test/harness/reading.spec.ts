import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { signedIn } from './real-cli.fixture.js';

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

describe.each([
  { name: 'claude', version: '2.1.358', plan: 'max_20x', model: 'fable' },
  { name: 'codex', version: '0.177.3', plan: 'plus', model: 'gpt-reserve' },
] as const)('the real $name', ({ name, version, plan, model }) => {
  it('is the pinned version', async () => {
    expect(await signedIn(vendors, name).harness.version()).toBe(version);
  });

  it.each(['default', 'work'])('reports the account and windows of the %s profile, spending nothing', async (label) => {
    const payers = { ANTHROPIC_API_KEY: 'sk-made-up', CODEX_ACCESS_TOKEN: 'made-up' };
    const { harness, profile, account } = signedIn(vendors, name, label, payers);
    const [sessionReset, weekReset] = [account.sessionResetsAt.toISOString(), account.weekResetsAt.toISOString()];

    expect((await harness.discover()).profiles).toEqual([profile]);
    const report = await harness.read(profile);

    expect(report.reason).toBeUndefined();
    expect(report).toMatchObject({ usable: true, plan, identity: `org-${account.name}:user-${account.name}` });
    expect(report.usage?.windows).toEqual([
      { id: 'session', usedPercent: 5, windowMinutes: 300, resetsAt: sessionReset },
      { id: 'week', usedPercent: 10, windowMinutes: 10_080, resetsAt: weekReset },
      { id: `week:${model}`, model, usedPercent: 3, windowMinutes: 10_080, resetsAt: weekReset },
    ]);
    expect(vendors.model.requests).toEqual([]);
  });

  it('stays usable when the usage route answers 429', async () => {
    const { harness, profile, account } = signedIn(vendors, name);
    account.usageStatus = 429;

    expect(await harness.read(profile)).toMatchObject({
      usable: true,
      usage: null,
      identity: expect.any(String),
      reason: expect.stringContaining('429'),
    });
  });

  it('is not usable once its tokens are refused', async () => {
    const { harness, profile, account } = signedIn(vendors, name);
    account.revoked = true;

    expect(await harness.read(profile)).toMatchObject({ usable: false, signedOut: true });
  });
});

describe('the real claude', () => {
  const rewrite = (folder: string, change: (json: string) => string) => {
    const file = join(folder, '.claude.json');
    writeFileSync(file, change(readFileSync(file, 'utf8')));
  };

  it('dates old numbers by its cache when a fetch fails', async () => {
    const { harness, profile, account } = signedIn(vendors, 'claude');
    await harness.read(profile);
    const fetchedAt = new Date(Date.now() - 30 * 60_000);
    rewrite(profile.folder, (json) => json.replace(/"fetchedAtMs": ?\d+/, `"fetchedAtMs":${fetchedAt.getTime()}`));
    account.usageStatus = 429;

    const read = await harness.read(profile);

    expect(read).toMatchObject({
      reason: expect.stringContaining('429'),
      usage: { observedAt: fetchedAt.toISOString() },
    });
  });

  it('reads a state file with a byte-order mark and CRLF', async () => {
    const { harness, profile } = signedIn(vendors, 'claude', 'équipe 東京');
    rewrite(profile.folder, (json) => `\uFEFF${JSON.stringify(JSON.parse(json), null, 2).replaceAll('\n', '\r\n')}`);

    expect(await harness.read(profile)).toMatchObject({
      usable: true,
      plan: 'max_20x',
      usage: { windows: expect.any(Array) },
    });
  });

  it('names the switch that blocks its usage fetch', async () => {
    const { harness, profile } = signedIn(vendors, 'claude', 'work', { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' });

    expect((await harness.read(profile)).reason).toContain('CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC');
  });
});

it('tells a Codex profile with an API key from a subscription', async () => {
  const { harness, profile } = signedIn(vendors, 'codex');
  writeFileSync(join(profile.folder, 'auth.json'), '{"auth_mode":"apikey","OPENAI_API_KEY":"sk-made-up"}');

  expect(await harness.read(profile)).toMatchObject({ usable: false, reason: expect.stringMatching(/API key/) });
});
