import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEvent } from '@leeway/harness';
import { scratchFolder } from '../support/scratch.js';
import { anthropicErrors } from './mocks/anthropic.js';
import type { ModelStep } from './mocks/model.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { projectWith, run, signedIn } from './real-cli.fixture.js';

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

const turnsIn = (events: RunEvent[]) =>
  events.map(({ type }) => type).filter((type) => ['working', 'waiting', 'finished'].includes(type));

describe('the real claude', () => {
  const SERVER: ModelStep = { tool: 'Bash', input: { command: 'tail -f /dev/null', run_in_background: true } };
  const allowedTools = ['Bash'];
  const hook = (event: string, command: string) => ({
    hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] },
  });

  it('has not finished while it waits for a server, and says so if it is killed then', async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    vendors.model.script('serve', SERVER, { say: 'It is up.' });

    const { events, outcome } = await run(harness, 'serve', { profile, allowedTools, endOn: 'waiting' });

    expect(events).toContainEqual({ type: 'waiting', on: '“tail -f /dev/null”' });
    expect(outcome).toMatchObject({ kind: 'failed', result: 'It is up.', reason: expect.stringContaining('tail -f') });
  });

  it("finishes by itself once a server's own time is up", async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    const brief = { ...SERVER, input: { ...SERVER.input, timeout: 3000 } };
    vendors.model.script('briefly', brief, { say: 'It is up.' }, { say: 'It has gone.' });

    const { events, outcome } = await run(harness, 'briefly', { profile, allowedTools });

    expect([outcome.kind, outcome.reason, turnsIn(events).at(-1)]).toEqual(['done', undefined, 'finished']);
  });

  it('is cut off at a limit whatever runs in the background, and is not done on resuming until it is', async () => {
    const { harness, profile, addProfile } = signedIn(vendors, 'claude');
    const [next, cwd] = [addProfile('next').profile, scratchFolder()];
    vendors.model.script('resumed', SERVER, { fail: 'usage-limit' }, { shell: 'echo on' }, { say: 'The last answer.' });
    const first = (await run(harness, 'resumed', { profile, cwd, allowedTools, endOn: 'finished' })).outcome;
    await harness.carryTranscript(first.sessionId!, profile, next);

    const { outcome } = await run(harness, 'Go on.', {
      profile: next,
      cwd,
      resume: first.sessionId,
      endOn: 'finished',
    });

    expect(first).toMatchObject({ kind: 'limit', tokens: { input: 10, output: 5 } });
    expect(outcome).toMatchObject({ kind: 'done', result: 'The last answer.', tokens: { input: 20, output: 10 } });
  });

  it("waits for a subagent, and counts the subagent's tokens", async () => {
    const { harness, profile, account } = signedIn(vendors, 'claude');
    const cwd = scratchFolder();
    vendors.model.script('the side job', { shell: 'echo; sleep 2; touch built' }, { say: 'Built.' });
    const delegate = { tool: 'Agent', input: { description: 'Build', prompt: 'the side job' } };
    vendors.model.script('the main job', delegate, ({ body }) => ({
      say: body.includes('Built.') ? 'All built.' : 'Soon.',
    }));

    const { outcome } = await run(harness, 'the main job', { profile, cwd, allowedTools, endOn: 'finished' });

    const requests = vendors.model.requests.filter((request) => request.account === account).length;
    expect(outcome).toMatchObject({ kind: 'done', result: 'All built.', tokens: { output: 5 * requests } });
    expect(existsSync(join(cwd, 'built'))).toBe(true);
  });

  it('goes on through a compaction, and takes a limit in the middle of one for a limit', async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    const overflowing = [{ shell: 'echo one' }, { shell: 'echo two' }, { reply: anthropicErrors.tooLong }];
    vendors.model.script(
      'compacted',
      ...overflowing,
      { say: '<summary>It was compacted.</summary>' },
      { say: 'After.' },
    );
    vendors.model.script('squeezed', ...overflowing, { fail: 'usage-limit' });

    const { log, outcome } = await run(harness, 'compacted', { profile });

    expect([outcome.kind, log]).toEqual(['done', expect.stringContaining('The conversation was compacted.')]);
    expect((await run(harness, 'squeezed', { profile })).outcome.kind).toBe('limit');
  });

  it('is offered no timer, which would promise it a turn after the task', async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    const later = { tool: 'ScheduleWakeup', input: { delaySeconds: 60, reason: 'Later.', prompt: 'Again.' } };
    vendors.model.script('timer', later, { say: 'Now, then.' });

    const { outcome, log } = await run(harness, 'timer', { profile });

    expect(log).toContain('No such tool');
    expect(outcome).toMatchObject({ kind: 'done', exitCode: 0 });
  });

  it.each([
    ['a hook blocks the prompt', hook('UserPromptSubmit', 'echo Not today >&2; exit 2'), /never reached.*Not today/],
    ['a hook stops it', hook('PreToolUse', `echo '{"continue":false}'`), /A hook stopped/],
    ['a hook never lets it stop', hook('Stop', 'echo The tests fail >&2; exit 2'), /hook/],
  ])('is not done when %s', async (marker, settings, reason) => {
    const { harness, profile } = signedIn(vendors, 'claude');
    vendors.model.script(marker, { shell: 'touch made' }, { say: 'Made.' });

    const { outcome } = await run(harness, marker, { profile, cwd: projectWith(settings) });

    expect(outcome).toMatchObject({ kind: 'failed', reason: expect.stringMatching(reason) });
  });

  it.each(['max_tokens', 'pause_turn', 'refusal'])('is not done when the model stops with %s', async (stopReason) => {
    const { harness, profile } = signedIn(vendors, 'claude');
    vendors.model.script(`stops with ${stopReason}`, { say: 'The first half', stopReason });

    expect((await run(harness, `stops with ${stopReason}`, { profile })).outcome.kind).toBe('failed');
  });

  it('names every command that it was denied, and one line that allows them', async () => {
    const { harness, profile } = signedIn(vendors, 'claude');
    const cwd = scratchFolder();
    execFileSync('git', ['init', '-q'], { cwd });
    vendors.model.script('denied', { shell: 'git commit -m "Fix it"' }, { shell: 'npm test' }, { say: 'Tried.' });

    expect((await run(harness, 'denied', { profile, cwd })).outcome).toMatchObject({
      kind: 'done',
      deniedTools: ['Bash'],
      reason:
        'It was not allowed to run “git commit -m "Fix it"” or run “npm test”. To allow that, run on its machine: ' +
        "leeway allow --tool 'Bash(git commit *)' --tool 'Bash(npm test)'",
    });
  });
});

describe('the real codex', () => {
  it('says which command it did not wait for', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const slow = { tool: 'exec_command', input: { cmd: 'sleep 100', yield_time_ms: 250 } };
    vendors.model.script('impatient', slow, { say: 'It is still running.' });

    expect((await run(harness, 'impatient', { profile })).outcome).toMatchObject({
      kind: 'done',
      reason: 'It ended without waiting for “sleep 100”.',
    });
  });

  it('says which subagent it did not wait for', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    vendors.model.script('an errand', { shell: 'sleep 100' });
    const spawn = { tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message: 'an errand' } };
    vendors.model.script('delegating', spawn, { say: 'Sent.' });

    const { outcome } = await run(harness, 'delegating', { profile });

    expect(outcome.reason).toBe('It ended without waiting for the subagent “an errand”.');
  });

  it('is not done when a hook blocks the prompt', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const config = join(profile.folder, 'config.toml');
    appendFileSync(
      config,
      '[[hooks.UserPromptSubmit]]\nhooks = [{ type = "command", command = "echo No >&2; exit 2" }]\n',
    );
    const launch = harness.launch.bind(harness);
    harness.launch = async (request) => {
      const { args, ...rest } = await launch(request);
      return { ...rest, args: args.toSpliced(1, 0, '--dangerously-bypass-hook-trust') };
    };

    expect((await run(harness, 'Hello.', { profile })).outcome).toMatchObject({
      kind: 'failed',
      reason: expect.stringContaining('never reached the model'),
    });
  });

  it('logs each command that failed once, and names those that its sandbox or rules stopped', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    const commands = ['touch made', 'rm -rf made', 'cat missing'];
    vendors.model.script('sandboxed', ...commands.map((shell) => ({ shell })), { say: 'Tried.' });

    const { log, outcome } = await run(harness, 'sandboxed', { profile, permission: 'read-only' });
    const whole = log + (await harness.logLeftBy!(profile, outcome.sessionId!));

    const logged = commands.map((command) => whole.match(new RegExp(`^→ .*${command}`, 'gm'))?.length);
    expect(logged).toEqual([1, 1, 1]);
    expect(whole).toContain('Read-only file system');
    expect(outcome).toMatchObject({
      kind: 'done',
      deniedTools: ['shell'],
      reason: 'It was not allowed to run “touch made” or “rm -rf made”.',
    });
  });

  it('has the tokens of a run that a limit cut off', async () => {
    const { harness, profile } = signedIn(vendors, 'codex');
    vendors.model.script('halfway', { shell: 'true' }, { fail: 'usage-limit' });

    expect((await run(harness, 'halfway', { profile })).outcome).toMatchObject({
      kind: 'limit',
      tokens: { input: 100, cachedInput: 20, output: 8 },
    });
  });
});
