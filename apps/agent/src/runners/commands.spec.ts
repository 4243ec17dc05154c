import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { idOf, prompt, shell, TestAgent } from '../agent.fixture.js';
import { tidyScript } from './tidy-script.fixture.js';

let agent: TestAgent;
beforeEach(async () => {
  agent = new TestAgent();
  Object.assign(agent.machine.env, { LEEWAY_TOKEN: 'secret', ANTHROPIC_API_KEY: 'secret' });
  await agent.start();
});
afterEach(() => agent.close());

const command = (...argv: string[]) => ({ work: { kind: 'command' as const, command: argv } });
const logHas = (name: string, text: string) => eventually(() => expect(agent.hub.log(name)).toContain(text));
const endsInTime = (name: string, outcome: object) =>
  agent.advanceUntil(() => expect(agent.hub.state(name)).toMatchObject({ outcome }));

describe('a command', () => {
  it('ends with its exit code, and both of its streams in the log in order', async () => {
    const outcome = await agent.run('a', { work: shell('echo one; echo two >/dev/stderr; printf three; exit 3') });
    expect(outcome).toEqual({ kind: 'failed', exitCode: 3, reason: 'It exited with code 3.' });
    expect(agent.hub.log('a')).toBe('one\ntwo\nthree');
    await eventually(() => expect(readdirSync(join(agent.paths.agentFolder, 'runs'))).toEqual([]));
  });

  it('gets its arguments as they are, and is a program, never a word of the shell', async () => {
    const words = ['$(touch pwned)', '`id`; *', "it's\na \\", '', '日本語'];
    expect(await agent.run('a', command('printf', '[%s]', ...words))).toMatchObject({ kind: 'done' });
    expect(agent.hub.log('a')).toBe(words.map((word) => `[${word}]`).join(''));
    expect(await agent.run('b', command('eval', 'touch pwned'))).toMatchObject({
      exitCode: 127,
      reason: expect.stringMatching(/^eval, .* was not found/),
    });
    expect(agent.hub.log('b')).toContain('eval: not found');
    expect(readdirSync(agent.work)).toEqual([]);
  });

  it('knows its home and attempt, and sees no secret', async () => {
    await agent.run('a', command('env'));
    expect(agent.hub.log('a')).toContain(`LEEWAY_HOME=${agent.paths.root}\n`);
    expect(agent.hub.log('a')).toContain('LEEWAY_ATTEMPT_ID=a\n');
    expect(agent.hub.log('a')).not.toMatch(/secret|leeway_run/);
  });

  it('streams its log while it runs, whatever bytes it writes', async () => {
    const script = "printf 'a\\0\\377\\303'; until [ -e a.finish ]; do sleep 0.1; done; printf '\\251'";
    agent.offer('a', { work: shell(script) });
    await logHas('a', 'a��');
    agent.finish('a');
    await agent.reaches('a', 'ended');
    expect(agent.hub.log('a')).toBe('a��é');
  });

  it('keeps the start and end of an endless log, within the limit on disk too, and says so', async () => {
    const flood = `echo first; yes é日本 | head -c ${3 * LIMITS.logBytes}; echo; echo last; touch flooded`;
    agent.offer('a', { work: shell(`${flood}; until [ -e a.finish ]; do sleep 0.1; done`) });
    await eventually(() => statSync(join(agent.work, 'flooded')));
    expect(statSync(join(agent.paths.agentFolder, 'runs/a/output')).size).toBeLessThanOrEqual(LIMITS.logBytes);
    agent.finish('a');
    await agent.reaches('a', 'ended', { outcome: { kind: 'done' } });
    const log = agent.hub.log('a');
    expect(Buffer.byteLength(log)).toBeLessThanOrEqual(LIMITS.logBytes);
    expect([log.slice(0, 6), log.slice(-5)]).toEqual(['first\n', 'last\n']);
    expect(log.includes('limit of 8 MiB')).toBe(true);
    expect(log.slice(0, log.indexOf('[leeway]')).includes('�')).toBe(false);
  });
});

describe("the machine's own rules", () => {
  it('refuse a folder that is not allowed, however it is reached', async () => {
    const outside = `${agent.work}-two`;
    mkdirSync(outside);
    symlinkSync(outside, join(agent.work, 'link'));
    for (const [index, cwd] of [outside, join(agent.work, 'link'), `${agent.work}/../work-two`].entries()) {
      const outcome = await agent.run(`a${index}`, { cwd, work: shell('touch ran') });
      expect(outcome).toEqual({ kind: 'refused', reason: expect.stringContaining(`leeway allow ${outside}`) });
    }
    expect(readdirSync(outside)).toEqual([]);
    expect((await agent.run('b', { cwd: join(agent.work, 'gone') })).reason).toMatch(/^There is no folder/);
  });

  it('judge a fence after resolving links, whichever way they lead', async () => {
    const [employers, own] = ['employers', 'own'].map((name) => join(agent.work, name));
    for (const folder of [employers, own]) mkdirSync(folder);
    symlinkSync(own, join(employers, 'out'));
    symlinkSync(employers, join(own, 'in'));
    const fences = [{ accountId: idOf('employer'), accountName: 'employer', folders: [employers], exclusive: true }];
    const run = (account, cwd) => agent.run(account, { cwd, fences, work: prompt(account, 'Look around') });
    expect(await run('employer', join(employers, 'out'))).toEqual({
      kind: 'refused',
      reason: `${employers}/out leads to ${own}, which is closed to employer (fenced to work in ${employers}).`,
    });
    expect(await run('personal', join(own, 'in'))).toEqual({
      kind: 'refused',
      reason: expect.stringContaining(`work in ${employers} is only for accounts fenced to it`),
    });
  });

  it('are checked again at the start', async () => {
    agent.offer('first');
    agent.offer('second', { after: [{ taskId: 'task-first', title: 'first' }] });
    await agent.waits('second', { reason: 'after' });
    agent.configure({ allowCommands: false });
    await agent.advanceUntil(() => expect(agent.hub.reports.some(({ offer }) => offer?.commands === false)).toBe(true));
    agent.finish('first');
    await agent.reaches('second', 'ended', {
      outcome: { kind: 'refused', reason: expect.stringMatching(/^Commands/) },
    });
    expect(agent.started()).toEqual(['first']);
  });
});

describe('ending a task', () => {
  it('asks first, so that it can tidy up', async () => {
    agent.offer('a', { work: shell(tidyScript(0)) });
    await logHas('a', 'ready');
    agent.hub.want('stop', 'a');
    await agent.reaches('a', 'ended', { outcome: { kind: 'stopped', exitCode: 0 } });
    expect(agent.hub.log('a')).toContain('tidied');
    expect(agent.processes()).toEqual([]);
  });

  it('then kills what is left, in whatever process group', async () => {
    const deaf = "trap '' TERM; echo deaf; sleep 600";
    const parent = `child_process.spawn('sh', ['-c', ${JSON.stringify(deaf)}], { detached: true, stdio: 'inherit' })`;
    agent.offer('a', command(process.execPath, '-e', parent));
    await logHas('a', 'deaf');
    agent.hub.want('stop', 'a');
    await endsInTime('a', { kind: 'stopped' });
    expect(agent.processes()).toEqual([]);
  });

  (process.platform === 'linux' ? it : it.skip)(
    'finds even a daemon that has left its session and its parent',
    async () => {
      const daemon = "(setsid sh -c 'touch $0; exec sleep 600' $LEEWAY_ATTEMPT_ID >/dev/null 2>&1 &)";
      agent.offer('stopped', { work: shell(`${daemon}; sleep 600`) });
      await eventually(() => statSync(join(agent.work, 'stopped')));
      agent.hub.want('stop', 'stopped');
      await agent.reaches('stopped', 'ended');
      const crash = `${daemon}; until [ -e crashed ]; do sleep 0.1; done; kill -9 $$`;
      expect(await agent.run('crashed', { work: shell(crash) })).toMatchObject({ kind: 'failed', exitCode: 137 });
      expect(agent.processes()).toEqual([]);
    },
  );

  it('follows its time limit', async () => {
    agent.offer('a', { timeoutSeconds: 60 });
    await agent.reaches('a', 'running');
    await agent.clock.advance(59_000);
    await agent.run('witness', command('true'));
    expect(agent.hub.state('a')?.state).toBe('running');
    await endsInTime('a', { kind: 'timed-out', reason: 'It ran past its time limit of 1 min.' });
    expect(agent.processes()).toEqual([]);
  });

  it('follows a memory limit, and without one only says that the task has swollen', async () => {
    const hog = (miB: number) =>
      command(process.execPath, '-e', `b = Buffer.alloc(${miB} << 20, 1); setInterval(() => b, 1e6)`);
    const estimate = {
      weight: 'light' as const,
      uses: ['model' as const],
      minutes: 1,
      touches: [],
      by: 'rules' as const,
    };
    agent.offer('limited', { ...hog(150), memoryLimitMiB: 100 });
    await endsInTime('limited', { kind: 'out-of-memory', reason: expect.stringContaining('limit of 100 MiB') });
    expect((await agent.reaches('limited', 'ended')).peak!.memoryMiB).toBeGreaterThan(100);
    agent.offer('free', { ...hog(720), title: 'Another', estimate });
    await agent.advanceUntil(() => expect(agent.hub.state('free')).toMatchObject({ state: 'running', swollen: true }));
  });

  it('takes with it what a finished command left in the background', async () => {
    expect(await agent.run('a', { work: shell('sleep 600 & sleep 600 >/dev/null 2>&1 &') })).toMatchObject({
      kind: 'done',
    });
    agent.offer('b', { work: shell("trap '' TERM; sleep 600 &") });
    await endsInTime('b', { kind: 'done', exitCode: 0 });
    await eventually(() => expect(agent.processes()).toEqual([]));
  });
});
