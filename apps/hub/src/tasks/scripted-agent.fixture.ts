import { AGENT_FEATURES, HOUR_MS } from '@leeway/protocol';
import { eventually } from '../../../../test/support/eventually.js';
import { LineReview } from '../line/line-review.js';

export const FOR_ROOM = { reason: 'room', words: 'Starts when one of the 2 working finishes', canStartNow: true };

let made = 0;

/** Machines that share one folder, which no other test's machines allow. */
export function workshop(hub) {
  const cwd = `/work/${++made}`;
  const named = (name) => `${name}${cwd.replace('/work/', '-')}`;
  return {
    cwd,
    named,
    machine: (name, options = {}) =>
      scriptedAgent(hub, named, name, { ...options, offer: { folders: [cwd], ...options.offer } }),
    command: (more = {}, client = hub.owner) => client.submitTask({ cwd, command: ['true'], ...more }),
    prompt: (more = {}, client = hub.owner) => client.submitTask({ cwd, prompt: 'Fix the login', ...more }),
    review: () => hub.get(LineReview).run(),
  };
}

const harnessOf = (label) => (label.startsWith('codex') ? 'codex' : 'claude');

/**
 * The agent's half of the protocol, said one line at a time. `accounts` gives each one's weekly percent used, and one
 * whose label starts with `codex` is Codex's.
 */
async function scriptedAgent(hub, named, name, { accounts = {}, offer, atOnce = 4 }) {
  const machine = await hub.link(named(name));
  const known = new Map();
  let line;
  const now = () => hub.clock.in(0);
  const profiles = () =>
    Object.entries(accounts).map(([label, usedPercent]) => ({
      harness: harnessOf(label),
      label: named(label),
      identity: named(label),
      plan: harnessOf(label) === 'codex' ? 'plus' : 'max_20x',
      usage: {
        observedAt: now(),
        windows: [{ id: 'week', usedPercent, windowMinutes: 10080, resetsAt: hub.clock.in(48 * HOUR_MS) }],
      },
    }));
  const attemptOf = (task) => agent.assigned(task).attemptId;
  const given = [];

  const agent = {
    ...machine,
    known,
    ask: (event, body) => line.ask(event, body),
    hints: () => line.events('orders.changed').length,
    answer: (event, answer) => line.socket.on(event, (body, ack) => ack({ ok: true, answer: answer(body) })),
    async connect() {
      await agent.report();
      await agent.tellCapacity(atOnce);
    },
    tellCapacity: (places) => line.ask('task.capacity', { atOnce: places, working: 0, waiting: 0 }),
    /** The first half of connecting. */
    async report() {
      line = await machine.connect();
      const whole = {
        projects: [],
        commands: true,
        harnesses: [...new Set(['claude', ...Object.keys(accounts).map(harnessOf)])],
        endpoints: [],
        maxPermission: 'full',
        features: AGENT_FEATURES,
        ...offer,
      };
      await line.ask('report', { sentAt: now(), offer: whole, accounts: profiles() });
    },
    async disconnect() {
      line.socket.close();
      await eventually(async () => {
        expect((await hub.owner.machines()).machines.find(({ id }) => id === machine.id).connected).toBe(false);
      });
    },
    async orders() {
      const orders = await line.ask('orders', { known: [...known.keys()] });
      for (const assignment of orders.assignments) known.set(assignment.attemptId, assignment);
      given.push(...orders.assignments);
      return orders;
    },
    /** The latest assignment that it was given for a task. */
    assigned: (task) => given.findLast(({ taskId }) => taskId === task.id),
    tell: (...attempts) => line.ask('attempts.update', { sentAt: now(), attempts }),
    async queue(task, waiting = FOR_ROOM) {
      await agent.orders();
      await agent.tell({ attemptId: attemptOf(task), state: 'queued', waiting });
    },
    async start(task, more = {}) {
      await agent.orders();
      await agent.tell({ attemptId: attemptOf(task), state: 'running', startedAt: now(), ...more });
    },
    async end(task, kind = 'done', outcome = {}) {
      await agent.orders();
      const attemptId = attemptOf(task);
      const startedAt = ['withdrawn', 'refused'].includes(kind) ? null : now();
      await agent.tell({ attemptId, state: 'ended', startedAt, endedAt: now(), outcome: { kind, ...outcome } });
      known.delete(attemptId);
    },
    log: (task, offset, text) => line.ask('attempt.log', { attemptId: attemptOf(task), offset, text }),
    /** The lead that a session on it would get. */
    async lead(session) {
      const lead = await line.ask('session.open', { name: 'lead', permission: 'full', ...session });
      return { ...lead, client: hub.client(lead.token) };
    },
  };
  await agent.connect();
  return agent;
}

export async function refusalOf(request) {
  return request.then(
    () => expect('accepted').toBe('refused'),
    (error) => error.problem,
  );
}
