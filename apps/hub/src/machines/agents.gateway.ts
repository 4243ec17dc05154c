import {
  type Acknowledgement,
  AGENT_PROTOCOL_VERSION,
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
import { Refusal } from '../platform/refusal.js';
import { Signals, SIGNALS_MISSED } from '../platform/signals.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import { type CallerSocket, Doorkeeper } from '../sockets/doorkeeper.js';
import { MachineDirectory } from './machine-directory.js';
import { NOT_LIVE } from './machine-state.js';

const ANSWER_TIMEOUT_MS = 30_000;
const ORDERS_CHANGED: HubHint = 'orders.changed';

/** The hub's end of every agent's socket. It reaches an agent whichever hub that agent is connected to. */
@AgentGateway()
export class Agents implements OnGatewayInit, OnGatewayConnection, OnGatewayDisconnect {
  @WebSocketServer() private readonly namespace!: Namespace;
  /** Each machine's newest socket here, so that an older one's late disconnect is ignored. */
  private readonly sockets = new Map<string, CallerSocket>();

  constructor(
    private readonly doorkeeper: Doorkeeper,
    private readonly directory: MachineDirectory,
    private readonly peers: Peers,
    private readonly clock: Clock,
    signals: Signals,
  ) {
    signals.on(SIGNALS_MISSED, () => {
      for (const socket of this.sockets.values()) socket.emit(ORDERS_CHANGED);
    });
    peers.events.on('beat', () => directory.callRoll([...this.sockets.keys()]));
  }

  afterInit(namespace: Namespace): void {
    this.doorkeeper.guard(namespace, ['machine'], async (socket) => {
      refuseOtherProtocol(socket.handshake.auth.protocol ?? AGENT_PROTOCOL_VERSION);
      await this.directory.ensureKnown(machineIdOf(socket));
    });
  }

  async handleConnection(socket: CallerSocket): Promise<void> {
    const machineId = machineIdOf(socket);
    const older = this.sockets.get(machineId);
    this.sockets.set(machineId, socket);
    older?.disconnect(true);
    this.directory.change(machineId, { hubId: this.peers.hubId, lastHeardAt: this.clock.now().toISOString() });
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

  /** Tells the machine to ask for its orders. Call after the commit. */
  hint(machineId: string): void {
    this.namespace.to(machineId).emit(ORDERS_CHANGED);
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

  private async answerFrom(machineId: string, name: string, body: unknown): Promise<unknown> {
    // Asking a room needs Redis to be up, and its adapter holds a timer for the whole timeout even once answered.
    const here = this.sockets.get(machineId);
    if (here) return here.timeout(ANSWER_TIMEOUT_MS).emitWithAck(name, body);
    // An empty room answers at once, with nothing.
    const answers = (await this.namespace
      .to(machineId)
      .timeout(ANSWER_TIMEOUT_MS)
      .emitWithAck(name, body)) as unknown[];
    return answers[0];
  }
}

function machineIdOf({ data }: CallerSocket): string {
  return data.caller.machineId ?? '';
}

function refuseOtherProtocol(protocol: unknown): void {
  if (protocol === AGENT_PROTOCOL_VERSION) return;
  const older = Number(protocol) > AGENT_PROTOCOL_VERSION ? 'the hub' : 'this machine';
  throw new Refusal(
    'protocol_mismatch',
    `The agent speaks protocol ${Number(protocol)} and the hub speaks ${AGENT_PROTOCOL_VERSION}. Upgrade Leeway on ${older}.`,
  );
}
