import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { homePaths } from '@leeway/home/paths';
import { AGENT_PROTOCOL_VERSION } from '@leeway/protocol';
import { resolve } from 'node:path';
import { pino } from 'pino';
import { io } from 'socket.io-client';
import { scratchFolder } from '../../../test/support/scratch.js';
import { serverDatabaseEnv } from '../../../test/support/server-database.js';
import { startHub } from './main.js';
import { Clock } from './platform/clock.js';
import { Jobs } from './platform/jobs.js';

/** Stands still until a test moves it. */
export class TestClock extends Clock {
  constructor(private ms = Date.parse('2027-01-04T09:00:00Z')) {
    super();
  }

  override nowMs() {
    return this.ms;
  }

  advance(ms: number) {
    this.ms += ms;
  }

  /** An ISO time this far from now. */
  in(ms: number) {
    return new Date(this.ms + ms).toISOString();
  }
}

/** A real hub in this process: embedded, or on PostgreSQL and Redis under `test:services`. Start one a file. */
export async function startTestHub(options = {}) {
  const clock = new TestClock();
  const logs = [];
  const startOptions = {
    paths: homePaths({ LEEWAY_HOME: scratchFolder() }),
    env: await serverDatabaseEnv(),
    assetsFolder: resolve('dist'),
    logger: pino({ level: 'info' }, { write: (line) => void logs.push(JSON.parse(line)) }),
    host: '127.0.0.1',
    port: 0,
    clock,
    ...options,
  };
  let running = await startHub(startOptions);
  const { url, token: ownerToken, certificate } = running.credentials;
  const sockets = [];

  const client = (token) => new HubClient(nodeTransport({ url, token, certificate }));

  /** Resolves once connected; rejects with the hub's refusal, whose `data` is the problem. */
  const connect = (namespace, auth, socketOptions = {}) => {
    const socket = io(url + namespace, {
      auth,
      transports: ['websocket'],
      reconnection: false,
      forceNew: true,
      ...socketOptions,
    });
    sockets.push(socket);
    const heard = [];
    socket.onAny((name, payload) => heard.push({ name, payload }));
    const events = (name) => heard.filter((event) => event.name === name).map(({ payload }) => payload);
    return new Promise((connected, refused) => {
      socket.once('connect', () => connected({ socket, events })).once('connect_error', refused);
    });
  };

  const hub = {
    url,
    ownerToken,
    clock,
    logs,
    options: startOptions,
    owner: client(ownerToken),
    client,
    connect,
    get app() {
      return running.app;
    },
    get: (provider) => running.app.get(provider),
    runChore: (name) => running.app.get(Jobs).runChore(name),

    /** For statuses, headers and bodies that the typed client would not send. */
    async request(method, path, { token = ownerToken, body, headers } = {}) {
      const response = await fetch(url + path, {
        method,
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: typeof body === 'object' ? JSON.stringify(body) : body,
      });
      const text = await response.text();
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, headers: response.headers, body: isJson && text ? JSON.parse(text) : text };
    },

    /** `events(name)` lists the payloads heard so far. */
    subscribe: (token = ownerToken) => connect('/events', { token }),

    /** Links a machine. `connect()` opens its agent's socket, whose `ask` gives the answer or throws the problem. */
    async link(name) {
      const machine = await hub.owner.join({ key: (await hub.owner.createJoinKey()).key, name });
      return {
        ...machine,
        client: client(machine.token),
        async connect() {
          const { socket, events } = await connect('/agents', {
            token: machine.token,
            agentId: machine.id,
            protocol: AGENT_PROTOCOL_VERSION,
          });
          const ask = async (event, body) => {
            const reply = await socket.timeout(60_000).emitWithAck(event, body);
            if (!reply.ok) throw Object.assign(new Error(reply.problem.detail), { problem: reply.problem });
            return reply.answer;
          };
          return { socket, events, ask };
        },
      };
    },

    /** The same data and port, with nothing kept in memory. */
    async restart(meanwhile = async () => {}) {
      await running.stop();
      await meanwhile();
      running = await startHub({ ...startOptions, port: Number(new URL(url).port) });
    },

    async stop() {
      for (const socket of sockets) socket.close();
      await running.stop();
    },
  };
  return hub;
}
