import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { scripted } from '@leeway/simulation';
import { eventually } from '../../../../test/support/eventually.js';
import { AccountsService } from '../accounts/accounts.service.js';
import { prompt, TestAgent } from '../agent.fixture.js';
import { Reporter } from '../uplink/reporter.js';
import { HeldEndpoint } from './endpoint.fixture.js';

let agent: TestAgent;
beforeEach(() => {
  agent = new TestAgent();
});
afterEach(() => agent.close());

const SWITCHED = { kind: 'signed-out', setAside: 'profile', reason: expect.stringContaining('another account') };
const lastRun = () => agent.vendor.calls('run').at(-1)!;

describe.each(['claude', 'codex'] as const)('a %s task', (harness) => {
  it('gets its prompt on stdin, with no wider permission than the machine allows, and keeps its answer', async () => {
    agent.signIn('work', harness);
    await agent.start();
    const outcome = await agent.run('a', { work: prompt('work', 'Fix $(it)', { harness, permission: 'full' }) });
    expect(outcome).toMatchObject({ kind: 'done', result: 'Simulated: Fix $(it)', sessionId: expect.any(String) });
    expect(lastRun()).toMatchObject({ account: 'work', text: 'Fix $(it)', cwd: agent.work });
    expect(lastRun().args.join(' ')).toMatch(/acceptEdits|workspace-write/);
    expect(lastRun().args.join(' ')).not.toMatch(/Fix|bypass|danger/);
    expect(agent.hub.log('a')).toMatch(
      /^\[leeway\] This machine narrows the permission to edit\.\n[^]*Making the change/,
    );
  });

  it('that meets a limit gives back its queue, and goes on in its own session on another account', async () => {
    for (const account of ['work', 'spare']) agent.signIn(account, harness);
    await agent.start();
    const text = scripted('Fix it', { end: 'limit' });
    const after = [{ taskId: 'elsewhere', title: 'Something' }];
    agent.hub.offer(
      agent.assignment('same', { work: prompt('work', 'Next', { harness }), after }),
      agent.assignment('other', { work: prompt('spare', 'Next', { harness }), after }),
    );
    const { kind, limit, sessionId } = await agent.run('a', { work: prompt('work', text, { harness }) });
    expect({ kind, limit }).toMatchObject({ kind: 'limit', limit: { resetsAt: expect.any(String) } });
    await agent.reaches('same', 'ended', { outcome: { kind: 'withdrawn' } });
    const ends = agent.hub.updates.filter(({ state }) => state === 'ended');
    expect(ends.map(({ attemptId }) => attemptId)).toEqual(['a', 'same']);

    const handOn = { attemptId: 'a', harness, profileLabel: 'work', sessionId: sessionId!, progress: 'Half' };
    expect(await agent.run('b', { work: prompt('spare', text, { harness }), handOn })).toMatchObject({
      kind: 'done',
      resumed: true,
    });
    expect(lastRun()).toMatchObject({ account: 'spare', text: expect.stringContaining('Continue from where') });
    expect(lastRun().args.join(' ')).toContain(sessionId);
  });
});

describe('a harness task', () => {
  beforeEach(() => agent.signIn('work'));

  it('with no transcript to continue starts a fresh session that is told what was done', async () => {
    await agent.start();
    const handOn = {
      attemptId: 'a',
      harness: 'codex' as const,
      profileLabel: 'x',
      sessionId: 's',
      progress: 'Did half',
    };
    await agent.run('b', { work: prompt('work', 'Fix it'), handOn });
    expect(lastRun().text).toMatch(/^Fix it\n[^]*Did half/);
    expect(lastRun().args).not.toContain('--resume');
  });

  it('that finishes and never exits is ended, and still counts as done', async () => {
    await agent.start();
    agent.offer('a', { work: prompt('work', scripted('Fix it', { end: 'linger' })) });
    await eventually(() => expect(agent.hub.log('a')).toContain('Checking the result'));
    await agent.advanceUntil(() => expect(agent.hub.state('a')?.state).toBe('ended'));
    const { outcome } = await agent.reaches('a', 'ended');
    expect([outcome.kind, outcome.reason, outcome.result]).toEqual(['done', undefined, 'Simulated: Fix it']);
    expect(agent.processes()).toEqual([]);
  });

  it('that waits for its own build is left to, and keeps its last answer', async () => {
    await agent.start();
    agent.offer('a', { work: prompt('work', scripted('Build it', { background: true, gate: 'built' })) });
    await eventually(() => expect(agent.hub.log('a')).toContain('Waiting for “make”'));
    await agent.clock.advance(20_000);
    await agent.reaches('a', 'running');

    agent.vendor.openGate('built');

    const { outcome } = await agent.reaches('a', 'ended');
    expect(outcome).toMatchObject({
      kind: 'done',
      exitCode: 0,
      result: 'Simulated: Build it',
      tokens: { output: 800 },
    });
  });

  it('that waits on and on says that it is silent, and in the end is cut short', async () => {
    await agent.start();
    agent.offer('a', { work: prompt('work', scripted('Serve it', { background: true, gate: 'never' })) });
    await eventually(() => expect(agent.hub.log('a')).toContain('Waiting for “make”'));
    expect(await agent.reaches('a', 'running')).not.toHaveProperty('silentSince');

    agent.clock.sleep(HOUR_MS);
    await agent.advanceUntil(() => expect(agent.hub.state('a')).toHaveProperty('silentSince'));
    agent.clock.sleep(HOUR_MS);

    expect((await agent.reaches('a', 'ended')).outcome).toMatchObject({
      kind: 'timed-out',
      reason: 'It answered, then waited 2 h for “make”, so Leeway ended it.',
      result: 'The build is still running.',
    });
  });

  it('on a lapsed plan sets its account aside, across a restart, until a request gets through', async () => {
    const reported = () => agent.hub.reports.findLast(({ accounts }) => accounts)?.accounts?.[0];
    agent.vendor.change('work', { fault: 'lapsed' });
    await agent.start();
    expect(await agent.run('a', { work: prompt('work', 'Fix it') })).toMatchObject({ setAside: 'account' });
    await agent.stop();
    agent.hub.reports.length = 0;
    await agent.start();
    const reason = 'The simulated plan has ended';
    await eventually(() => expect(reported()).toMatchObject({ usable: false, refused: 'account', reason }));

    agent.vendor.change('work', { fault: null });
    agent.clock.sleep(5 * MINUTE_MS);

    await agent.advanceUntil(() => expect(reported()).toMatchObject({ usable: true }));
  });

  it('on an account that slows every run is excused from the third', async () => {
    agent.vendor.change('work', { fault: 'slowed' });
    await agent.start();
    const scopes = [];
    for (const name of ['a', 'b', 'c']) {
      agent.offer(name, { work: prompt('work', 'Fix it') });
      await agent.advanceUntil(() => expect(agent.hub.state(name)?.state).toMatch(/running|ended/));
      scopes.push((await agent.reaches(name, 'ended')).outcome.setAside);
    }
    expect(scopes).toEqual([undefined, undefined, 'profile']);
  });

  it('waits for the first read of its profile, however long that takes', async () => {
    await agent.start();
    await agent.running!.firstRead;
    const { claude } = agent.running!.app.get(AccountsService).harnesses;
    const read = claude.read.bind(claude);
    let answer = () => {};
    const reading = jest.spyOn(claude, 'read').mockImplementationOnce(async (profile) => {
      await new Promise<void>((resolve) => (answer = resolve));
      return read(profile);
    });
    agent.signIn('slow');
    await agent.advanceUntil(() => expect(reading).toHaveBeenCalled());

    agent.offer('a', { work: prompt('slow', 'Fix it') });
    await eventually(() => expect(agent.hub.state('a')?.state).toMatch(/running|ended/));
    answer();

    expect((await agent.reaches('a', 'ended')).outcome).toMatchObject({ kind: 'done' });
    expect(lastRun().account).toBe('slow');
  });

  it('is given back when its profile has been removed, once the hub has heard that', async () => {
    await agent.start();
    await agent.running!.firstRead;
    rmSync(agent.machine.profileFolder('claude', 'work'), { recursive: true });
    await agent.running!.app.get(AccountsService).lookAgain();

    expect(await agent.run('a', { work: prompt('work', 'Fix it') })).toEqual({
      kind: 'signed-out',
      setAside: 'profile',
      reason: 'This machine no longer has the claude profile work.',
    });
    expect(agent.hub.reports.findLast(({ accounts }) => accounts)?.accounts).toEqual([]);
  });

  it('is given back when another account has signed in to its profile', async () => {
    await agent.start();
    await agent.run('first', { work: prompt('work', 'Fix it') });
    agent.offer('waiting', { work: prompt('work', 'Next'), after: [{ taskId: 'elsewhere', title: 'Something' }] });
    await agent.reaches('waiting', 'queued');
    agent.vendor.add({ ...agent.vendor.account('work'), name: 'other' });
    agent.machine.signIn('other', 'work');

    expect(await agent.run('a', { work: prompt('work', 'Fix it') })).toMatchObject(SWITCHED);

    await agent.reaches('waiting', 'ended', { outcome: { kind: 'withdrawn' } });
    expect(agent.vendor.calls('run')).toHaveLength(1);
  });

  it('is given back when it arrives after the switch, from a hub that had not yet heard of it', async () => {
    await agent.start();
    await agent.run('first', { work: prompt('work', 'Fix it') });
    agent.vendor.add({ ...agent.vendor.account('work'), name: 'other' });
    agent.machine.signIn('other', 'work');
    await agent.advanceUntil(() => expect(JSON.stringify(agent.hub.reports)).toContain('other@example.test'));

    const late = await agent.run('late', { work: prompt('work', 'Next') });

    expect(late).toMatchObject({ kind: 'withdrawn', reason: SWITCHED.reason });
    expect(agent.vendor.calls('run')).toHaveLength(1);
    const chosen = { ...prompt('other', 'Next'), profileLabel: 'work' };
    expect(await agent.run('chosen', { work: chosen })).toMatchObject({ kind: 'done' });
  });

  it('is given back only once the hub has heard of the switch, however many reports came just before', async () => {
    await agent.start();
    await agent.run('first', { work: prompt('work', 'Fix it') });
    for (let count = 0; count < 10; count++) await agent.running.app.get(Reporter).send();
    agent.vendor.add({ ...agent.vendor.account('work'), name: 'other' });
    agent.machine.signIn('other', 'work');

    expect(await agent.run('a', { work: prompt('work', 'Fix it') })).toMatchObject(SWITCHED);

    expect(JSON.stringify(agent.hub.reports)).toContain('other@example.test');
  });

  it('never starts on an account that signed in to its profile while the agent was down', async () => {
    await agent.start();
    await agent.run('first', { work: prompt('work', 'Fix it') });
    agent.sample.load = 2;
    await agent.advanceUntil(() => expect(agent.hub.reports.at(-1)?.load?.heldBy).toBe('cpu'));
    agent.offer('a', { work: prompt('work', 'Next') });
    await agent.waits('a', { reason: 'cpu' });
    await agent.stop();
    agent.vendor.add({ ...agent.vendor.account('work'), name: 'other' });
    agent.machine.signIn('other', 'work');
    agent.sample.load = 0.1;

    await agent.start();

    await agent.reaches('a', 'ended', { outcome: { reason: SWITCHED.reason } });
    expect(agent.hub.log('a')).toBe('');
    expect(agent.vendor.calls('run')).toHaveLength(1);
  });

  it('that is running is ended when another account signs in to its profile, and its session goes on', async () => {
    agent.signIn('spare');
    await agent.start();
    agent.offer('a', { work: prompt('work', scripted('Fix it', { gate: 'moved' })) });
    await eventually(() => expect(agent.hub.log('a')).toContain('Checking the result'));
    agent.vendor.add({ ...agent.vendor.account('work'), name: 'other' });
    agent.machine.signIn('other', 'work');

    await agent.advanceUntil(() => expect(agent.hub.state('a')?.state).toBe('ended'));

    const { outcome } = await agent.reaches('a', 'ended', { outcome: SWITCHED });
    expect(agent.processes()).toEqual([]);
    agent.vendor.openGate('moved');
    const handOn = { attemptId: 'a', harness: 'claude', profileLabel: 'work', progress: '' } as const;
    const next = { work: prompt('spare', 'Go on'), handOn: { ...handOn, sessionId: outcome.sessionId! } };
    expect(await agent.run('b', next)).toMatchObject({ kind: 'done', resumed: true });
  });

  it('whose model looks like an option never starts', async () => {
    await agent.start();
    const outcome = await agent.run('a', {
      work: prompt('work', 'Fix it', { model: '--dangerously-skip-permissions' }),
    });
    expect(outcome).toMatchObject({ kind: 'failed', reason: expect.stringContaining('starts with a dash') });
    expect(agent.vendor.calls('run')).toEqual([]);
  });

  it('is stopped as soon as it would bill an API key', async () => {
    const program = join(agent.machine.folder, 'bin/claude');
    const init = JSON.stringify({
      type: 'system',
      subtype: 'init',
      session_id: 's',
      apiKeySource: 'ANTHROPIC_API_KEY',
    });
    const billing = `[ "$LEEWAY_ATTEMPT_ID" ] && echo '${init}' && exec sleep 600\nexec `;
    writeFileSync(program, readFileSync(program, 'utf8').replace('exec ', billing));
    await agent.start();
    const outcome = await agent.run('a', { work: prompt('work', 'Fix it') });
    expect(outcome).toMatchObject({ kind: 'failed', reason: expect.stringMatching(/API.key/i) });
    expect(agent.processes()).toEqual([]);
  });

  it('that gives up on a rate limit without a retry still pauses its account', async () => {
    agent.signIn('gpt', 'codex');
    const program = join(agent.machine.folder, 'bin/codex');
    const failed = JSON.stringify({
      type: 'turn.failed',
      error: { message: 'exceeded retry limit, last status: 429' },
    });
    const refusing = `[ "$LEEWAY_ATTEMPT_ID" ] && echo '${failed}' && exit 1\nexec `;
    writeFileSync(program, readFileSync(program, 'utf8').replace('exec ', refusing));
    await agent.start();
    const work = prompt('gpt', 'Fix it', { harness: 'codex' });
    expect((await agent.run('a', { work })).kind).toBe('slowed');

    agent.offer('again', { work });
    await agent.waits('again', { reason: 'provider', words: 'Codex asked Leeway to slow down' });
  });

  it("gets the machine's allowed tools, unless it is read-only", async () => {
    agent.configure({ allowedTools: ['Bash(npm test *)'] });
    await agent.start();
    await agent.run('a', { work: prompt('work', 'Fix it') });
    expect(lastRun().args.slice(-3)).toEqual(['--allowedTools', 'Bash(npm test *)', 'mcp__leeway']);
    await agent.run('b', { work: prompt('work', 'Read it', { permission: 'read-only' }) });
    expect(lastRun().args.slice(-2)).toEqual(['--allowedTools', 'mcp__leeway']);
  });

  it('on a profile that has gone fails, and says so', async () => {
    await agent.start();
    expect((await agent.run('a', { work: prompt('gone', 'Fix it') })).reason).toContain('claude profile gone');
  });
});

describe('an endpoint task', () => {
  it("uses this machine's key, which the hub never sees, and outlives its agent", async () => {
    const endpoint = await new HeldEndpoint().start();
    try {
      agent.configure({ endpoints: { far: { url: endpoint.url, model: 'small', key: 'made-up-key' } } });
      await agent.start();
      agent.offer('a', { work: { kind: 'endpoint', endpoint: 'far', model: null, prompt: 'Hello' } });
      const asked = { authorization: 'Bearer made-up-key', model: 'small' };
      await eventually(() => expect(endpoint.requests.get('Hello')).toMatchObject(asked));
      await agent.stop();
      endpoint.answer('Hello', 'Bonjour');
      await agent.start();
      await agent.reaches('a', 'ended', { outcome: { kind: 'done', result: 'Bonjour' } });
      expect(agent.hub.log('a')).toContain('Bonjour');
      expect(JSON.stringify([agent.hub.reports, agent.hub.updates])).not.toContain('made-up-key');
    } finally {
      endpoint.stop();
    }
  });
});
