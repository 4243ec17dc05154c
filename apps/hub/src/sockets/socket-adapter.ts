import { LIMITS } from '@leeway/protocol';
import type { INestApplication } from '@nestjs/common';
import { IoAdapter } from '@nestjs/platform-socket.io';
import { createAdapter } from '@socket.io/redis-adapter';
import type { Server, ServerOptions, Socket } from 'socket.io';
import { HostRules } from '../access/host-rules.js';
import { RedisConnections } from '../platform/redis.js';

/** Engine.IO bypasses the HTTP hooks, so the Host and Origin rules are applied again here. */
export class SocketAdapter extends IoAdapter {
  constructor(private readonly app: INestApplication) {
    super(app, { maxConcurrentMessages: 32, maxWaitingMessages: 1000 });
  }

  override createIOServer(port: number, options?: ServerOptions): Server {
    const hostRules = this.app.get(HostRules);
    const redis = this.app.get(RedisConnections);
    const settings: Partial<ServerOptions> = {
      transports: ['websocket'],
      serveClient: false,
      maxHttpBufferSize: LIMITS.bodyBytes,
      connectTimeout: 30_000,
      pingInterval: 15_000,
      pingTimeout: 20_000,
      allowRequest: ({ headers }, answer) => {
        const objection = hostRules.objection(headers);
        answer(objection?.message, !objection);
      },
      ...(redis.publisher && { adapter: createAdapter(redis.publisher, redis.patient(), { key: 'leeway' }) }),
    };
    const server = super.createIOServer(port, { ...options, ...settings } as ServerOptions);
    server.use((_socket, next) => next(new Error('Connect to the /events or /agents namespace.')));
    server.engine.on('connection', dropWhenBehind);
    return server;
  }
}

/** A subscriber that stops reading is cut off, rather than queued for without end. It reconnects and asks afresh. */
function dropWhenBehind(connection: Socket['conn']): void {
  let unsent = 0;
  connection.on('flush', () => (unsent = 0));
  connection.on('packetCreate', ({ data }: { data?: string }) => {
    unsent += data?.length ?? 0;
    if (unsent > LIMITS.unsentEventBytes) connection.request.socket.destroy();
  });
}
