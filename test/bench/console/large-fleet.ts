import { AGENT_PROTOCOL_VERSION, HOUR_MS, LIMITS } from '@leeway/protocol';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';
import type { FleetHub } from '../../support/fleet-member.js';

export const FULL_SIZE = { machines: 200, accounts: 500, tasks: 10_000 };
/** Only to see that the benchmark runs. */
export const SMALL_SIZE = { machines: 4, accounts: 10, tasks: 300 };
type Size = typeof FULL_SIZE;

const REPORT_EVERY_MS = 5000;
const AT_ONCE = 4;
const FOLDER = '/work';
const JOBS = [
  'Fix the login bug',
  'Review the migration',
  'Update the changelog',
  'Profile the importer',
  'Index the docs',
];

const at = (offsetMs = 0) => new Date(Date.now() + offsetMs).toISOString();

function profile(number: number) {
  const window = (id, usedPercent, hours) => ({
    id,
    usedPercent,
    windowMinutes: hours * 60,
    resetsAt: at((1 + (number % (hours - 1))) * HOUR_MS),
  });
  return {
    harness: number % 3 ? 'claude' : 'codex',
    label: `account-${number}`,
    identity: `identity-${number}`,
    email: `account-${number}@example.test`,
    plan: number % 3 ? 'max_5x' : 'plus',
    usage: { observedAt: at(), windows: [window('session', number % 40, 5), window('week', (number * 7) % 90, 168)] },
  };
}

/** Speaks an agent's side of the socket, and runs nothing: the page is what is measured. */
class ScriptedAgent {
  readonly attempts: string[] = [];
  private reports = 0;

  constructor(
    readonly name: string,
    readonly socket,
  ) {}

  async ask(event: string, body: unknown) {
    const reply = await this.socket.timeout(120_000).emitWithAck(event, body);
    if (!reply.ok) throw new Error(`${event}: ${reply.problem.detail}`);
    return reply.answer;
  }

  report(parts = {}) {
    const load = {
      processors: 8,
      load: 0.3 + (this.reports % 5) / 10,
      memoryMiB: 16_384,
      availableMiB: 9000 - (this.reports++ % 7) * 500,
      budget: { processors: 7, memoryMiB: 14_848 },
      committed: { processors: 3, memoryMiB: 2560 },
      heldBy: null,
    };
    return this.ask('report', { sentAt: at(), load, ...parts });
  }

  /** Starts the first few of its tasks, and says that the rest wait for room. */
  async takeOrders() {
    for (let more = true; more;) {
      const orders = await this.ask('orders', { known: this.attempts });
      this.attempts.push(...orders.assignments.map(({ attemptId }) => attemptId));
      more = orders.more;
    }
    const running = this.attempts
      .slice(0, AT_ONCE)
      .map((attemptId) => ({ attemptId, state: 'running', startedAt: at() }));
    const waiting = this.attempts.slice(AT_ONCE).map((attemptId) => this.waitingState(attemptId));
    await this.ask('attempts.update', { sentAt: at(), attempts: [...running, ...waiting] });
    const words = `${AT_ONCE} at once on this computer right now`;
    await this.ask('task.capacity', { atOnce: AT_ONCE, working: AT_ONCE, waiting: waiting.length, words });
  }

  changeOneTask() {
    return this.ask('attempts.update', { sentAt: at(), attempts: [this.waitingState(this.attempts.at(-1))] });
  }

  private waitingState(attemptId: string) {
    const words = `Starts when one of the ${AT_ONCE} working finishes`;
    const expectedAt = at((this.attempts.indexOf(attemptId) + this.reports) * 120_000);
    return { attemptId, state: 'queued', waiting: { reason: 'room', words, expectedAt, canStartNow: true } };
  }
}

async function linkAgent(hub: FleetHub, number: number, size: Size): Promise<ScriptedAgent> {
  const { name, token } = await hub.client.join({
    key: (await hub.client.createJoinKey()).key,
    name: `machine-${number}`,
  });
  const auth = { token, protocol: AGENT_PROTOCOL_VERSION };
  const agent = new ScriptedAgent(
    name,
    io(`${hub.url}/agents`, { auth, transports: ['websocket'], forceNew: true, reconnection: false }),
  );
  const accounts = Array.from({ length: size.accounts }, (_, index) => index).filter(
    (index) => index % size.machines === number,
  );
  await agent.report({
    accounts: accounts.map(profile),
    info: { version: 'bench', platform: 'linux', searched: [], problems: [] },
    offer: { folders: [FOLDER], projects: [], commands: true, harnesses: [], endpoints: [], maxPermission: 'edit' },
  });
  return agent;
}

/** Fills a real hub, and keeps it changing until the returned function is called. The sockets end with the hub. */
export async function startLargeFleet(hub: FleetHub, size: Size): Promise<() => Promise<void>> {
  const agents: ScriptedAgent[] = [];
  for (let number = 0; number < size.machines; number++) agents.push(await linkAgent(hub, number, size));

  let phase: 'filling' | 'working' | 'stopped' = 'filling';
  const reporting = agents.map(async (agent, number) => {
    await sleep((number * REPORT_EVERY_MS) / agents.length);
    while (phase !== 'stopped') {
      await agent.report();
      if (phase === 'working' && number % 4 === 0) await agent.changeOneTask();
      await sleep(REPORT_EVERY_MS);
    }
  });
  const reported = Promise.all(reporting);
  // A failure is thrown on stopping, so that the hub is still cleared away.
  reported.catch(() => undefined);

  for (let first = 0; first < size.tasks; first += LIMITS.batchParts) {
    const { name: machine } = agents[(first / LIMITS.batchParts) % agents.length];
    const parts = Array.from({ length: Math.min(LIMITS.batchParts, size.tasks - first) }, (_, part) => ({
      title: `${JOBS[(first + part) % JOBS.length]} ${first + part}`,
      cwd: FOLDER,
      command: ['true'],
      machine,
    }));
    await hub.client.submitBatch({ parts });
  }
  for (const agent of agents) await agent.takeOrders();
  phase = 'working';

  return async () => {
    phase = 'stopped';
    await reported;
  };
}
