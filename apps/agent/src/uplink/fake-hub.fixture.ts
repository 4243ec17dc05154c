import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import {
  type Assignment,
  type AttemptState,
  attemptUpdatesSchema,
  type Capacity,
  capacitySchema,
  logAppendSchema,
  type Orders,
  ordersRequestSchema,
  type Problem,
  type Report,
  reportSchema,
} from '@leeway/protocol';
import { Server, type Socket } from 'socket.io';
import { z } from 'zod';
import { FakeArtifacts } from '../workspaces/fake-artifacts.fixture.js';

/** The hub's side of the agents' protocol, in memory. It checks every message against its schema. */
export class FakeHub {
  readonly reports: Report[] = [];
  readonly capacities: Capacity[] = [];
  /** Every state ever sent, in order. */
  readonly updates: AttemptState[] = [];
  readonly logs = new Map<string, Buffer>();
  readonly artifacts = new FakeArtifacts();
  readonly offered = new Map<string, Assignment>();
  readonly wants = { stop: new Set<string>(), withdraw: new Set<string>(), parents: [] as string[] };
  readonly invalid: unknown[] = [];
  handshakes: unknown[] = [];
  ordersAsked = 0;
  plannerEnabled = false;
  refusal: Pick<Problem, 'code' | 'detail'> | null = null;
  /** Awaited after the orders are written and before they are sent. */
  beforeOrdersArrive = async () => {};
  socket: Socket | undefined;
  url = '';
  private io: Server | undefined;

  constructor(private readonly tls?: ServerOptions) {}

  /** On the same port as before, if there was a before. */
  async start() {
    const server = this.tls ? createTlsServer(this.tls) : createServer();
    server.on('request', this.artifacts.serve);
    this.io = new Server(server, { transports: ['websocket'] });
    this.io
      .of('/agents')
      .use((socket, next) => {
        this.handshakes.push(socket.handshake.auth);
        next(this.refusal ? Object.assign(new Error('refused'), { data: this.refusal }) : undefined);
      })
      .on('connection', (socket) => this.serve(socket));
    await once(server.listen(this.url ? Number(new URL(this.url).port) : 0, '127.0.0.1'), 'listening');
    this.url = `${this.tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return this;
  }

  async stop() {
    await this.io?.close();
    this.io = undefined;
  }

  offer(...assignments: Assignment[]) {
    for (const assignment of assignments) this.offered.set(assignment.attemptId, assignment);
    this.hint();
  }

  want(order: 'stop' | 'withdraw', ...attemptIds: string[]) {
    for (const attemptId of attemptIds) this.wants[order].add(attemptId);
    this.hint();
  }

  hint() {
    this.socket?.emit('orders.changed');
  }

  async startNow(attemptId: string): Promise<string | null> {
    return (await this.socket!.emitWithAck('task.start-now', { attemptId })).answer.refusal;
  }

  state(attemptId: string) {
    return this.updates.findLast((state) => state.attemptId === attemptId);
  }

  log(attemptId: string) {
    return this.logs.get(attemptId)?.toString() ?? '';
  }

  private serve(socket: Socket) {
    this.socket = socket;
    const answer = <Body>(name: string, schema: z.ZodType<Body>, act: (body: Body) => unknown) =>
      socket.on(name, async (body, acknowledge) => {
        const checked = schema.safeParse(body);
        if (checked.success) acknowledge({ ok: true, answer: (await act(checked.data)) ?? null });
        else this.invalid.push({ name, error: checked.error });
      });

    answer('report', reportSchema, (report) => {
      this.reports.push(report);
      return { receivedAt: report.sentAt };
    });
    answer('poll.claim', z.unknown(), () => ({ granted: true, askAgainInMs: 300_000 }));
    answer('task.capacity', capacitySchema, (capacity) => void this.capacities.push(capacity));
    answer('orders', ordersRequestSchema, async ({ known }) => {
      const orders = this.ordersFor(known);
      this.ordersAsked += 1;
      await this.beforeOrdersArrive();
      return orders;
    });
    answer('attempts.update', attemptUpdatesSchema, ({ attempts }) => {
      this.updates.push(...attempts);
      for (const { attemptId } of attempts.filter(({ state }) => state === 'ended')) {
        for (const wanted of [this.offered, this.wants.stop, this.wants.withdraw]) wanted.delete(attemptId);
      }
    });
    answer('attempt.log', logAppendSchema, ({ attemptId, offset, text }) => {
      const held = this.logs.get(attemptId) ?? Buffer.alloc(0);
      if (offset === held.length) this.logs.set(attemptId, Buffer.concat([held, Buffer.from(text)]));
      return { nextOffset: this.logs.get(attemptId)?.length ?? 0 };
    });
  }

  private ordersFor(known: string[]): Orders {
    const { stop, withdraw, parents } = this.wants;
    const assignments = [...this.offered.values()].filter(({ attemptId }) => !known.includes(attemptId));
    const { plannerEnabled } = this;
    return { assignments, more: false, stop: [...stop], withdraw: [...withdraw], parents, plannerEnabled };
  }
}
