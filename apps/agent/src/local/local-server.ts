import { once } from 'node:events';
import { chmod, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { homePaths } from '@leeway/home/paths';
import { shortSocketPath } from '@leeway/home/socket-path';
import { UserError } from '@leeway/home/user-error';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import { AgentOptions } from '../platform/agent-options.js';
import { Log } from '../platform/log.js';
import { messageOf } from '../platform/sentence.js';

export interface LocalRequest {
  /** Unchecked: parse it with a schema, whose error reaches the caller as a 400. */
  body: unknown;
  /** The segment that the route's `:id` stands for. */
  id: string;
  /** Aborts when the caller hangs up or dies. */
  gone: AbortSignal;
}

/** Such as `POST /sessions` or `DELETE /sessions/:id`. */
type RouteName = `${'GET' | 'POST' | 'DELETE'} /${string}`;
/** A thrown `UserError` reaches the caller as its sentence. */
type Handler = (request: LocalRequest) => unknown;

/** HTTP on an owner-only socket, for the programs on this machine. */
@Injectable()
export class LocalServer implements OnModuleDestroy {
  private readonly routes = new Map<string, { handler: Handler; staysOpen: boolean }>();
  private readonly server = createServer((request, response) => void this.serve(request, response));

  constructor(
    private readonly options: AgentOptions,
    private readonly log: Log,
  ) {}

  route(name: RouteName, handler: Handler): void {
    this.routes.set(name, { handler, staysOpen: false });
  }

  /** Like `route`, but the connection outlasts the answer, so `gone` says when the caller has let go. */
  lease(name: RouteName, handler: Handler): void {
    this.routes.set(name, { handler, staysOpen: true });
  }

  async listen(): Promise<void> {
    const path = homePaths(this.options.env).agentSocket;
    // This agent holds the home's lock, so a socket that is already there was left by a dead one.
    await rm(path, { force: true });
    const short = shortSocketPath(path);
    await once(this.server.listen(short.path), 'listening').finally(short.release);
    await chmod(path, 0o600);
  }

  async onModuleDestroy(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const name = `${request.method} ${request.url}`;
    const idAt = name.lastIndexOf('/') + 1;
    try {
      const route = this.routes.get(name) ?? this.routes.get(`${name.slice(0, idAt)}:id`);
      if (!route) throw new UserError(`This agent does not know ${name}. Restart it after an upgrade.`);
      const body: unknown = JSON.parse((await text(request)) || 'null');
      const answer = await route.handler({ body, id: decodeURIComponent(name.slice(idAt)), gone: gone.signal });
      const line = `${JSON.stringify(answer ?? null)}\n`;
      if (route.staysOpen) response.write(line);
      else response.end(line);
    } catch (error) {
      if (gone.signal.aborted) return;
      const status = statusOf(error);
      if (status === 500) this.log.warn(`${name} failed`, { err: error });
      const detail = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      response.writeHead(status).end(`${JSON.stringify({ detail })}\n`);
    }
  }
}

function statusOf(error: unknown): number {
  if (error instanceof Unreachable) return 503;
  if (error instanceof HubRefusal) return error.problem.status;
  return [UserError, z.ZodError, SyntaxError].some((kind) => error instanceof kind) ? 400 : 500;
}
