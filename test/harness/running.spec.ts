import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../support/scratch.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { projectWith, run, signedIn } from './real-cli.fixture.js';

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

describe.each(['claude', 'codex'] as const)('the real %s', (name) => {
  it('holds a shell command until the room hook exits', async () => {
    const { harness, profile } = signedIn(vendors, name);
    const cwd = scratchFolder();
    const script = `sleep 1; echo "room for $LEEWAY_ATTEMPT_ID" > '${cwd}/room'`;
    const roomHook = { program: 'sh', args: ['-c', script], timeoutSeconds: 100 };
    vendors.model.script('hooked', { shell: 'cat room' }, { say: 'Seen.' });

    const { log } = await run(harness, 'hooked', { profile, cwd, roomHook, env: { LEEWAY_ATTEMPT_ID: 'a1' } });

    expect(log).toContain('  room for a1\n');
  });

  it.each([
    ['read-only', false],
    ['edit', true],
  ] as const)('with %s permission, writing in its folder is %s', async (permission, written) => {
    const { harness, profile } = signedIn(vendors, name);
    vendors.model.script('write', { shell: 'touch made' }, { say: 'Tried.' });

    const { cwd, outcome } = await run(harness, 'write', { profile, permission });

    expect(outcome.kind).toBe('done');
    expect(existsSync(join(cwd, 'made'))).toBe(written);
  });

  it("calls Leeway's MCP server without approval, even when read-only", async () => {
    const { harness, profile } = signedIn(vendors, name);
    const mcpServer = { program: process.execPath, args: [resolve('test/harness/echo-server.fixture.mjs')] };
    vendors.model.script('delegate', { mcp: { server: 'leeway', tool: 'attempt', input: {} } }, { say: 'Called.' });

    await run(harness, 'delegate', { profile, permission: 'read-only', mcpServer, env: { LEEWAY_ATTEMPT_ID: 'a2' } });

    expect(vendors.model.requests.at(-1)?.body).toContain('attempt is a2');
  });

  it('gives a reading as it works', async () => {
    const { harness, profile } = signedIn(vendors, name);

    const { events, outcome } = await run(harness, 'Hello.', { profile });
    const streamed = events.find((event) => event.type === 'reading')?.reading;

    expect(streamed ?? (await harness.readingLeftBy?.(profile, outcome.sessionId!))).toMatchObject({
      windows: [
        { id: 'session', usedPercent: 5 },
        { id: 'week', usedPercent: 10 },
      ],
    });
  });

  it('reports a short 429 as a slow-down while it retries', async () => {
    const { harness, profile } = signedIn(vendors, name);
    vendors.model.script('hurried', { fail: 'rate-limit' }, { say: 'Through.' });

    const { events, outcome } = await run(harness, 'hurried', { profile });

    expect(events.filter(({ type }) => type === 'slow-down')).toHaveLength(1);
    expect(outcome.kind).toBe('done');
  });

  it('says when a limit lifts', async () => {
    const { harness, profile, account } = signedIn(vendors, name);
    account.weekPercent = 100;

    const { outcome } = await run(harness, 'Hello.', { profile });

    expect(outcome.kind).toBe('limit');
    expect(outcome.limit).toEqual({ resetsAt: account.weekResetsAt.toISOString() });
  });

  it('answers a question in a small request', async () => {
    const { harness, profile } = signedIn(vendors, name);
    vendors.model.answer = '{"parts":[]}';
    const question = { instructions: `Plan "carefully",\n${name}.`, text: 'Two tasks', deadlineMs: 120_000 };

    expect(await harness.ask(profile, question)).toMatchObject({ ok: true, text: '{"parts":[]}' });
    const { body } = vendors.model.requests.at(-1)!;
    expect(body).toContain(JSON.stringify(question.instructions).slice(1, -1));
    expect(body).toContain('Two tasks');
    expect(body.length).toBeLessThan(20_000);
  });
});

describe('the real claude', () => {
  it.each([
    ['npm test', 'Bash(npm test)'],
    ['npm test 2>&1 | tail -5', 'Bash(npm test *)'],
  ])('runs %s once it is given the rule that it asks for', async (shell, rule) => {
    const { harness, profile } = signedIn(vendors, 'claude');
    const runWith = async (allowedTools: string[]) => {
      // A folder's own rules count for nothing until the profile has trusted that folder.
      const cwd = projectWith({ permissions: { allow: [rule] } });
      writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { test: 'touch tested' } }));
      const marker = `tests ${rule.length} ${allowedTools.length}`;
      vendors.model.script(marker, { shell }, { say: 'Tried.' });
      const { outcome } = await run(harness, marker, { profile, cwd, allowedTools });
      return { reason: outcome.reason, tested: existsSync(join(cwd, 'tested')) };
    };

    expect(await runWith([])).toEqual({ reason: expect.stringContaining(`--tool '${rule}'`), tested: false });
    expect(await runWith([rule])).toEqual({ reason: undefined, tested: true });
  });

  it('shows a denied tool, though the run succeeds', async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    vendors.model.script('outside', { shell: `touch ${scratchFolder()}/made` }, { say: 'Tried.' });

    expect((await run(harness, 'outside', { profile })).outcome).toMatchObject({ kind: 'done', deniedTools: ['Bash'] });
  });
});

describe('the real codex', () => {
  it("runs our hook without trusting the profile's unreviewed ones, or changing its config", async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const [cwd, config] = [scratchFolder(), join(profile.folder, 'config.toml')];
    appendFileSync(config, `[[hooks.PreToolUse]]\nhooks = [{ type = "command", command = "touch ${cwd}/theirs" }]\n`);
    const before = readFileSync(config, 'utf8');
    vendors.model.script('unreviewed', { shell: 'true' }, { say: 'Done.' });

    const roomHook = { program: 'touch', args: [`${cwd}/ours`], timeoutSeconds: 100 };
    await run(harness, 'unreviewed', { profile, cwd, roomHook });

    expect([existsSync(`${cwd}/ours`), existsSync(`${cwd}/theirs`)]).toEqual([true, false]);
    expect(readFileSync(config, 'utf8')).toBe(before);
  });

  it("starts none of the profile's MCP servers for a question", async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const started = join(scratchFolder(), 'started');
    const server = `[mcp_servers.mine]\ncommand = "touch"\nargs = ["${started}"]\nrequired = true\n`;
    appendFileSync(join(profile.folder, 'config.toml'), server);

    expect(await harness.ask(profile, { instructions: 'Plan.', text: '?', deadlineMs: 120_000 })).toMatchObject({
      ok: true,
    });
    expect(existsSync(started)).toBe(false);
  });

  it('has the error code of a failure whose words are not known', async () => {
    const { harness, profile, account } = signedIn(vendors, 'codex');
    account.sessionPercent = 100;
    const { sessionId } = (await run(harness, 'Hello.', { profile })).outcome;

    expect(await harness.followUp(profile, { kind: 'failed', reason: 'New words.', sessionId })).toMatchObject({
      kind: 'limit',
      limit: { resetsAt: account.sessionResetsAt.toISOString() },
    });
  });

  it("counts only a resumed attempt's own tokens", async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const first = (await run(harness, 'Hello.', { profile })).outcome;
    const second = (await run(harness, 'Again.', { profile, resume: first.sessionId })).outcome;

    expect(second.tokens!.output).toBe(2 * first.tokens!.output);
    expect((await harness.followUp(profile, { ...second, resumed: true })).tokens).toEqual(first.tokens);
  });

  it('stores a pushed message, and says when the thread is unknown', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const { sessionId } = (await run(harness, 'Hello.', { profile })).outcome;

    expect(await harness.pushMessage!(profile, sessionId!, '--wake up')).toBeNull();
    expect(await harness.pushMessage!(profile, 'no-such-thread', 'Wake up')).toMatch(/^Codex exited/);
  });
});
