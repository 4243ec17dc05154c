import { Database } from '@leeway/database';
import type { TokenKind } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { DefaultEventsMap, Namespace, Socket } from 'socket.io';
import { Authenticator, refuseUnlessAmong } from '../access/authenticator.js';
import type { Caller } from '../access/caller.js';
import { TOKENS_REVOKED } from '../access/tokens.service.js';
import { problemOf } from '../platform/problem.js';
import { Signals, SIGNALS_MISSED } from '../platform/signals.js';

export type CallerSocket = Socket<DefaultEventsMap, DefaultEventsMap, DefaultEventsMap, { caller: Caller }>;

/** Nest's guards do not cover a gateway's connection, so each namespace is guarded here, for as long as a socket lasts. */
@Injectable()
export class SocketGuard {
  private readonly guarded: Namespace[] = [];

  constructor(
    private readonly authenticator: Authenticator,
    private readonly database: Database,
    signals: Signals,
  ) {
    signals.onAnyHub(TOKENS_REVOKED, ({ tokenIds }) => this.drop(new Set(tokenIds)));
    signals.on(SIGNALS_MISSED, () => this.dropUnknown());
  }

  /** `alsoCheck` may refuse a socket whose token is good. A refused client finds the problem in its error's `data`. */
  protect(
    namespace: Namespace,
    audience: readonly TokenKind[],
    alsoCheck?: (socket: CallerSocket) => Promise<void>,
  ): void {
    const admit = async (socket: CallerSocket): Promise<void> => {
      socket.data.caller = await this.authenticator.callerOf(socket.handshake.auth.token, socket.handshake.address);
      refuseUnlessAmong(audience, socket.data.caller);
      await alsoCheck?.(socket);
    };
    namespace.use((socket: CallerSocket, next) => {
      admit(socket).then(
        () => next(),
        (thrown: unknown) => {
          const problem = problemOf(thrown);
          next(Object.assign(new Error(problem.detail), { data: problem }));
        },
      );
    });
    this.guarded.push(namespace);
  }

  private sockets(): CallerSocket[] {
    return this.guarded.flatMap((namespace) => [...namespace.sockets.values()] as CallerSocket[]);
  }

  private drop(tokenIds: ReadonlySet<string>): void {
    for (const socket of this.sockets()) {
      if (tokenIds.has(socket.data.caller.tokenId)) socket.disconnect(true);
    }
  }

  private async dropUnknown(): Promise<void> {
    const unknown = new Set(this.sockets().map(({ data }) => data.caller.tokenId));
    const known = await this.database.token.findMany({ where: { id: { in: [...unknown] } }, select: { id: true } });
    for (const { id } of known) unknown.delete(id);
    this.drop(unknown);
  }
}
