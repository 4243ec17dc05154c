import { cpSync } from 'node:fs';
import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { TestAgent } from '../agent.fixture.js';
import { Journal } from '../journal/journal.js';

let agent: TestAgent;
beforeEach(() => {
  agent = new TestAgent();
});
afterEach(() => agent.close());

const hasStarted = (...names: string[]) => eventually(() => expect(agent.started()).toEqual(names));
const stands = (state: string, one = agent) => eventually(() => expect(one.links.at(-1)?.state).toBe(state));
const stateOf = (name: string, one = agent) => one.running!.app.get(Journal).get(name)?.state;

async function bWaitsAfterA() {
  await agent.start();
  agent.offer('a');
  agent.offer('b', { after: [{ taskId: 'task-a', title: 'a' }] });
  await hasStarted('a');
  await agent.reaches('b', 'queued', { unstored: false });
}

describe('an agent that has slept', () => {
  it.each([5000, MINUTE_MS])('for %i ms asks before it starts anything', async (sleptMs) => {
    await bWaitsAfterA();
    agent.hub.wants.stop.add('b');
    agent.clock.sleep(sleptMs);
    agent.finish('a');
    await agent.reaches('b', 'ended', { startedAt: null, outcome: { kind: 'stopped' } });
    expect(agent.started()).toEqual(['a']);
  });

  it('does not go by orders that were written before it slept', async () => {
    await bWaitsAfterA();
    const asked = agent.hub.ordersAsked;
    let arrive = () => {};
    agent.hub.beforeOrdersArrive = () => new Promise((resolve) => (arrive = resolve));
    agent.hub.hint();
    await eventually(() => expect(agent.hub.ordersAsked).toBe(asked + 1));
    agent.clock.sleep(5000);
    agent.hub.wants.stop.add('b');
    agent.finish('a');
    await agent.reaches('a', 'ended');
    agent.hub.beforeOrdersArrive = async () => {};
    arrive();
    await agent.reaches('b', 'ended', { startedAt: null });
  });

  it('gives its network time to come back, and then carries on without the hub', async () => {
    await bWaitsAfterA();
    await agent.hub.stop();
    agent.clock.sleep(HOUR_MS);
    agent.finish('a');
    await eventually(() => expect(stateOf('a')).toBe('ended'));
    await agent.clock.advance(15_000);
    expect(stateOf('b')).toBe('queued');
    await agent.clock.advance(5000);
    await hasStarted('a', 'b');
  });
});

describe('an agent that the hub turns away', () => {
  it('starts nothing more once its machine is removed', async () => {
    await bWaitsAfterA();
    agent.hub.refusal = { code: 'unauthorized', detail: '' };
    agent.hub.socket!.disconnect(true);
    await stands('revoked');
    agent.finish('a');
    await eventually(() => expect(stateOf('a')).toBe('ended'));
    await agent.clock.advance(MINUTE_MS);
    expect(stateOf('b')).toBe('queued');
  });

  it("as a copy leaves the original's work alone, asks no more, and can be linked afresh", async () => {
    agent.configure({ limits: { ceiling: 1 } });
    await agent.start();
    for (const name of ['a', 'b']) agent.offer(name);
    await hasStarted('a');
    await agent.reaches('b', 'queued', { unstored: false });

    const copy = new TestAgent();
    try {
      copy.configure({ allowedFolders: [agent.work] });
      copy.hub.refusal = { code: 'link_in_use', detail: '' };
      cpSync(agent.paths.agentFolder, copy.paths.agentFolder, { recursive: true });
      for (let starts = 0; starts < 2; starts++) {
        copy.links.length = 0;
        await copy.start();
        await stands('copied', copy);
        await copy.clock.advance(MINUTE_MS);
        expect([stateOf('a', copy), stateOf('b', copy)]).toEqual(['running', 'queued']);
        await copy.stop();
      }
      expect(copy.links.at(-1)?.words).toMatch(/copy of laptop's.*leeway link/);
      expect(copy.hub.handshakes).toHaveLength(1);

      copy.hub.refusal = null;
      copy.link({ machineId: 'its-own' });
      await copy.start();
      await copy.reaches('b', 'ended', { startedAt: null });
    } finally {
      await copy.close();
    }
    agent.finish('a');
    await agent.reaches('a', 'ended', { outcome: { kind: 'done' } });
    await hasStarted('a', 'b');
  });
});

describe("setting the machine's clock", () => {
  it.each([HOUR_MS, -HOUR_MS])('by %i ms neither ends a task early nor holds up work', async (byMs) => {
    await agent.start();
    agent.offer('a', { timeoutSeconds: 60 });
    await hasStarted('a');
    agent.clock.jump(byMs);
    agent.offer('b');
    await hasStarted('a', 'b');
    await agent.clock.advance(59_000);
    expect(stateOf('a')).toBe('running');
    await agent.advanceUntil(() => expect(agent.hub.state('a')).toMatchObject({ outcome: { kind: 'timed-out' } }));
  });
});
