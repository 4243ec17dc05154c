import {
  type Acknowledgement,
  AGENT_PROTOCOL_VERSION,
  type AgentHandshake,
  agentHandshakeSchema,
  type Capacity,
  capacitySchema,
  type HubHint,
  type HubRequests,
} from '@leeway/protocol';
import {
  MessageBody,
  type OnGatewayConnection,
  type OnGatewayDisconnect,
  type OnGatewayInit,
  WebSocketServer,
} from '@nestjs/websockets';
import type { Namespace } from 'socket.io';
import { Clock } from '../platform/clock.js';
import { Peers } from '../platform/peers.js';
import { RedisConnections } from '../platform/redis.js';
import { invalidRequest, Refusal } from '../platform/refusal.js';
import { Signal, Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import { type CallerSocket, SocketGuard } from '../sockets/socket-guard.js';
import { LinkClaims } from './link-claims.js';
import { MachineDirectory } from './machine-directory.js';
import { NOT_LIVE } from './machine-record.js';

const ANSWER_TIMEOUT_MS = 30_000;
/** Half of what an agent waits for its handshake. */
const PING_TIMEOUT_MS = 10_000;
const ORDERS_CHANGED: HubHint = 'orders.changed';

const AGENT_CONNECTED = new Signal<{ machineId: string; agentId: string | null }>('agent.connected');

/** The hub's end of every agent's socket. It reaches an agent whichever hub that agent is connected to. */
@AgentGateway()
export class Agents implements OnGatewayInit, OnGatewayConnection, OnGatewayDisconnect {
  @WebSocketServer() private readonly namespace!: Namespace;
  /** Each machine's newest socket here, so that an older one's late disconnect is ignored. */
  private readonly sockets = new Map<string, CallerSocket>();

  constructor(
    private readonly guard: SocketGuard,
    private readonly directory: MachineDirectory,
    private readonly claims: LinkClaims,
    private readonly peers: Peers,
    private readonly redis: RedisConnections,
    private readonly clock: Clock,
    private readonly signals: Signals,
  ) {
    signals.onOtherHubs(AGENT_CONNECTED, ({ machineId, agentId }) => {
      const here = this.sockets.get(machineId);
      if (here && agentIdOf(here) !== agentId) here.disconnect(true);
    });
    signals.on(SIGNALS_MISSED, () => {
      for (const socket of this.sockets.values()) socket.emit(ORDERS_CHANGED);
    });
    peers.events.on('beat', () => directory.callRoll([...this.sockets.keys()]));
  }

  afterInit(namespace: Namespace): void {
    this.guard.protect(namespace, ['machine'], async (socket) => {
      const [machineId, handshake] = [machineIdOf(socket), handshakeOf(socket)];
      refuseOtherProtocol(handshake.protocol);
      await this.directory.ensureKnown(machineId);
      await this.claims.claim(machineId, handshake, () => this.answersPing(machineId));
    });
  }

  async handleConnection(socket: CallerSocket): Promise<void> {
    const machineId = machineIdOf(socket);
    const older = this.sockets.get(machineId);
    this.sockets.set(machineId, socket);
    older?.disconnect(true);
    const agentId = agentIdOf(socket);
    this.directory.change(machineId, { hubId: this.peers.hubId, agentId, lastHeardAt: this.clock.now().toISOString() });
    this.signals.emit(AGENT_CONNECTED, { machineId, agentId });
    await socket.join(machineId);
  }

  handleDisconnect(socket: CallerSocket): void {
    const machineId = machineIdOf(socket);
    if (this.sockets.get(machineId) !== socket) return;
    this.sockets.delete(machineId);
    if (this.directory.stateOf(machineId)?.hubId === this.peers.hubId) this.directory.change(machineId, NOT_LIVE);
  }

  @AgentRequest('task.capacity')
  noteCapacity(@MachineId() machineId: string, @MessageBody({ schema: capacitySchema }) capacity: Capacity): void {
    this.directory.change(machineId, { capacity });
  }

  /** By its own socket here, which gave no id. The directory forgets an id on another hub's late news of a disconnect. */
  isOfFirstRelease(machineId: string): boolean {
    const socket = this.sockets.get(machineId);
    return socket !== undefined && agentIdOf(socket) === null;
  }

  /** Tells the machine to ask for its orders. Call after the commit. */
  hint(machineId: string): void {
    this.namespace.to(machineId).emit(ORDERS_CHANGED);
  }

  hintAll(hint: HubHint): void {
    this.namespace.emit(hint);
  }

  /** Refuses with `unavailable` when the machine is not connected or does not answer. */
  async ask<Name extends keyof HubRequests>(
    machineId: string,
    name: Name,
    body: HubRequests[Name]['body'],
  ): Promise<HubRequests[Name]['answer']> {
    const machine = this.directory.get(machineId);
    const answer = machine?.connected ? await this.answerFrom(machineId, name, body).catch(() => undefined) : undefined;
    const reply = answer as Acknowledgement<HubRequests[Name]['answer']> | undefined;
    if (reply?.ok) return reply.answer;
    const detail =
      reply?.problem.detail ?? `${machine?.name ?? machineId} is not answering. Check that its agent is running.`;
    throw new Refusal('unavailable', detail);
  }

  private async answersPing(machineId: string): Promise<boolean> {
    const isAnswered = (): Promise<boolean> =>
      this.answerFrom(machineId, 'ping', null, PING_TIMEOUT_MS).then(Boolean, () => false);
    const here = this.sockets.get(machineId);
    if (here) {
      // The socket of a machine that has restarted closes as soon as anything is sent on it.
      const closed = new Promise<false>((resolve) => here.once('disconnect', () => resolve(false)));
      return Promise.race([isAnswered(), closed]);
    }

    const askedAtMs = performance.now();
    if ((await this.otherHubs(askedAtMs)) === 0) return false;
    if (await isAnswered()) return true;
    // Redis may have failed meanwhile, and lost the answer.
    await this.otherHubs(askedAtMs);
    return false;
  }

  /** Refuses unless every one has been in reach since `sinceMs`: an agent's silence may otherwise be Redis's. */
  private async otherHubs(sinceMs: number): Promise<number> {
    const listening = await this.namespace.adapter.serverCount().catch(() => 0);
    if (listening > this.peers.count && this.redis.isSettledSince(sinceMs)) return listening - 1;
    throw new Refusal('unavailable', "This hub cannot yet ask the others whether the machine's last agent is there.");
  }

  private async answerFrom(
    machineId: string,
    name: string,
    body: unknown,
    withinMs = ANSWER_TIMEOUT_MS,
  ): Promise<unknown> {
    // Asking a room needs Redis to be up, and its adapter holds a timer for the whole timeout even once answered.
    const here = this.sockets.get(machineId);
    if (here) return here.timeout(withinMs).emitWithAck(name, body);
    // An empty room answers at once, with nothing.
    const answers = (await this.namespace.to(machineId).timeout(withinMs).emitWithAck(name, body)) as unknown[];
    return answers[0];
  }
}

function machineIdOf({ data }: CallerSocket): string {
  return data.caller.machineId ?? '';
}

function handshakeOf({ handshake }: CallerSocket): AgentHandshake {
  const { data, error } = agentHandshakeSchema.safeParse(handshake.auth);
  if (error) throw invalidRequest(error.issues);
  return data;
}

function agentIdOf(socket: CallerSocket): string | null {
  return handshakeOf(socket).agentId ?? null;
}

function refuseOtherProtocol(protocol: unknown): void {
  if (protocol === AGENT_PROTOCOL_VERSION) return;
  const older = Number(protocol) > AGENT_PROTOCOL_VERSION ? 'the hub' : 'this machine';
  throw new Refusal(
    'protocol_mismatch',
    `The agent speaks protocol ${Number(protocol)} and the hub speaks ${AGENT_PROTOCOL_VERSION}. Upgrade Leeway on ${older}.`,
  );
}
