import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { shell, TestAgent } from '../agent.fixture.js';
import type { Running } from '../journal/entry.js';
import { writeEntry } from '../journal/entry-files.js';
import { bootId } from '../platform/boot-id.js';

let agent: TestAgent;
beforeEach(() => {
  agent = new TestAgent();
});
afterEach(() => agent.close());

const stored = (...path: string[]) => join(agent.paths.agentFolder, ...path);
const hasStarted = (...names: string[]) => eventually(() => expect(agent.started()).toEqual(names));
const allGone = () => eventually(() => expect(agent.processes()).toEqual([]));

async function stopWhileRunning(name: string) {
  await agent.start();
  agent.offer(name);
  await hasStarted(name);
  await agent.stop();
}

/** What an agent leaves when it dies after recording a start, and before the spawn. */
function recordStart(name: string, more: Partial<Running> = {}) {
  mkdirSync(stored('journal'), { recursive: true });
  const started = { attemptId: name, assignment: agent.assignment(name), startedAtMs: agent.clock.now() };
  writeEntry(stored('journal', `${name}.json`), { state: 'running', ...started, bootId: bootId(), ...more });
}

describe('the next agent', () => {
  it.each(['before', 'after'])('has the exit code and whole log of a task that ends %s it starts', async (when) => {
    await agent.start();
    agent.offer('a', { work: shell('seq 50000; until [ -e a.finish ]; do sleep 0.1; done; echo end; exit 7') });
    await eventually(() => expect(agent.hub.log('a')).not.toBe(''));
    await agent.stop();
    if (when === 'after') await agent.start();
    agent.finish('a');
    await allGone();
    if (when === 'before') await agent.start();
    await agent.reaches('a', 'ended', { outcome: { kind: 'failed', exitCode: 7 } });
    const whole = `${Array.from({ length: 50_000 }, (_, index) => index + 1).join('\n')}\nend\n`;
    expect(agent.hub.log('a') === whole).toBe(true);
  });

  it('starts, once, an attempt that was recorded and never spawned', async () => {
    recordStart('a');
    await agent.start();
    await hasStarted('a');
    await agent.stop();
    await agent.start();
    agent.finish('a');
    await agent.reaches('a', 'ended', { outcome: { kind: 'done' } });
    expect(agent.started()).toEqual(['a']);
  });

  it('does not start it if it was being stopped, or if the machine has restarted since', async () => {
    recordStart('stopped', { ending: { kind: 'stopped' } });
    recordStart('rebooted', { bootId: 'an earlier boot' });
    await agent.start();
    await agent.reaches('stopped', 'ended', { outcome: { kind: 'stopped' } });
    await agent.reaches('rebooted', 'ended', { outcome: { kind: 'lost' } });
    expect(agent.started()).toEqual([]);
  });

  it('calls a vanished process lost, and leaves alone whatever now has its id', async () => {
    await stopWhileRunning('a');
    process.kill(-Number(readFileSync(stored('runs/a/pid'), 'utf8')), 'SIGKILL');
    await allGone();
    const stranger = spawn('sleep', ['600'], { detached: true });
    try {
      writeFileSync(stored('runs/a/pid'), `${stranger.pid}\n`);
      await agent.start();
      await agent.reaches('a', 'ended', { outcome: { kind: 'lost' } });
      expect(stranger.signalCode).toBeNull();
      expect(agent.started()).toEqual(['a']);
    } finally {
      stranger.kill();
    }
  });

  it('carries on with a stop that was under way', async () => {
    await agent.start();
    agent.offer('a', { work: shell("trap 'echo asked' TERM; echo ready; while :; do sleep 0.1; done") });
    await eventually(() => expect(agent.hub.log('a')).toContain('ready'));
    agent.hub.want('stop', 'a');
    await eventually(() => expect(agent.hub.log('a')).toContain('asked'));
    await agent.stop();
    await agent.hub.stop();
    await agent.start();
    await agent.advanceUntil(() => expect(agent.processes()).toEqual([]));
    await agent.hub.start();
    await agent.reaches('a', 'ended', { outcome: { kind: 'stopped' } });
  });

  it('keeps the order of the queue, even with no hub', async () => {
    agent.configure({ limits: { ceiling: 1 } });
    await agent.start();
    for (const name of ['z', 'm', 'q', 'a']) agent.offer(name);
    await agent.reaches('a', 'queued', { unstored: false });
    await agent.stop();
    await agent.hub.stop();
    for (const name of ['z', 'm', 'q', 'a']) agent.finish(name);
    await agent.start();
    await hasStarted('z', 'm', 'q', 'a');
  });

  it('asks the hub before starting what may have been stopped meanwhile', async () => {
    agent.sample.load = 2;
    await agent.start();
    agent.offer('a');
    await agent.waits('a', { reason: 'cpu' });
    await agent.stop();
    agent.sample.load = 0.1;
    agent.hub.want('stop', 'a');
    await agent.start();
    await agent.reaches('a', 'ended', { startedAt: null });
  });

  it('opens the journal of the first release', async () => {
    cpSync('test/fixtures/agent-journal-1', agent.paths.agentFolder, { recursive: true });
    const queued = stored('journal/queued.json');
    writeFileSync(queued, readFileSync(queued, 'utf8').replace('/home/dev/app', agent.work));
    await agent.start();
    agent.offer('buried');
    await agent.reaches('buried', 'ended', { outcome: { kind: 'failed', exitCode: 1 } });
    await agent.reaches('ended', 'ended', { outcome: { kind: 'limit', sessionId: 'session-1' } });
    await agent.reaches('running', 'ended', { outcome: { kind: 'done', exitCode: 0 } });
    await agent.reaches('queued', 'ended', { outcome: { kind: 'done' } });
    expect([agent.hub.log('running'), agent.hub.log('queued')]).toEqual(['built\n', 'tested\n']);
  });

  it("refuses a newer version's journal, and leaves it untouched", async () => {
    mkdirSync(stored('journal'), { recursive: true });
    writeFileSync(stored('journal/a.json'), '{"version":2}');
    await expect(agent.start()).rejects.toThrow(/a\.json was written by a newer Leeway/);
    expect(readFileSync(stored('journal/a.json'), 'utf8')).toBe('{"version":2}');
  });
});

describe('an attempt that is offered again', () => {
  it('is answered from its tombstone, which goes after 30 days', async () => {
    await agent.start();
    agent.finish('a');
    await agent.run('a', {});
    await agent.stop();
    agent.hub.updates.length = 0;
    await agent.start();
    expect(await agent.run('a', {})).toEqual({ kind: 'done', exitCode: 0 });
    expect(agent.started()).toEqual(['a']);

    await eventually(() => expect(readdirSync(stored('tombstones'))).toEqual(['a.json']));
    agent.clock.sleep(31 * DAY_MS);
    await agent.clock.advance(HOUR_MS);
    await eventually(() => expect(readdirSync(stored('tombstones'))).toEqual([]));
  });
});

describe('a fault in the journal', () => {
  it('that damages entries loses only the attempt that had started, and says where its entry is', async () => {
    await stopWhileRunning('a');
    for (const name of ['a', 'b']) writeFileSync(stored(`journal/${name}.json`), '{"version":1,"ent');
    recordStart('c');
    await agent.start();
    const reason = expect.stringContaining(stored('tombstones/a.json.damaged'));
    await agent.reaches('a', 'ended', { outcome: { kind: 'lost', reason } });
    await agent.reaches('b', 'ended', { outcome: { kind: 'withdrawn' } });
    await hasStarted('a', 'c');
    agent.finish('c');
    await allGone();
  });

  it('that refuses writes starts nothing, says so, and loses nothing', async () => {
    await agent.start();
    agent.offer('a');
    await hasStarted('a');
    renameSync(stored('journal'), stored('away'));
    writeFileSync(stored('journal'), '');
    agent.finish('a');
    await allGone();
    agent.offer('b');
    await agent.reaches('b', 'queued', { waiting: { words: 'Waiting for disk space' }, unstored: true });
    const problems = () => agent.hub.reports.findLast(({ info }) => info)?.info?.problems;
    await agent.advanceUntil(() => expect(problems()).toEqual([expect.stringContaining('journal cannot be written')]));
    expect(agent.started()).toEqual(['a']);

    rmSync(stored('journal'));
    renameSync(stored('away'), stored('journal'));
    await agent.advanceUntil(() => expect(problems()).toEqual([]));
    await agent.reaches('a', 'ended', { outcome: { kind: 'done' } });
    await hasStarted('a', 'b');
  });
});
