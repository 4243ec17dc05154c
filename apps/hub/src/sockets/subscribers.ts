import type { FleetEvents } from '@leeway/protocol';
import { type OnGatewayConnection, type OnGatewayInit, WebSocketGateway, WebSocketServer } from '@nestjs/websockets';
import type { Namespace } from 'socket.io';
import { type CallerSocket, SocketGuard } from './socket-guard.js';

/** Owners and readers, who see every lead's work. */
const OVERSEERS = 'overseers';

/** The `/events` namespace, on every hub. */
@WebSocketGateway({ namespace: '/events' })
export class Subscribers implements OnGatewayInit, OnGatewayConnection {
  @WebSocketServer() private readonly namespace!: Namespace;

  constructor(private readonly guard: SocketGuard) {}

  afterInit(namespace: Namespace): void {
    this.guard.protect(namespace, ['owner', 'lead', 'reader']);
  }

  async handleConnection(socket: CallerSocket): Promise<void> {
    await socket.join(socket.data.caller.leadId ?? OVERSEERS);
  }

  tellAll<Name extends keyof FleetEvents>(name: Name, payload: FleetEvents[Name]): void {
    this.namespace.emit<string>(name, payload);
  }

  /** For what is one lead's business: no other lead hears it. */
  tellLead<Name extends keyof FleetEvents>(leadId: string | null, name: Name, payload: FleetEvents[Name]): void {
    this.namespace.to(leadId ? [OVERSEERS, leadId] : OVERSEERS).emit<string>(name, payload);
  }
}
