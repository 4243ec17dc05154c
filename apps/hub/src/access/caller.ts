import type { TokenKind } from '@leeway/protocol';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/** Whose token a request or socket came with. */
export interface Caller {
  tokenId: string;
  kind: TokenKind;
  name: string;
  /** Set for a lead's token. */
  leadId: string | null;
  /** Set for a machine's token. */
  machineId: string | null;
  expiresAt: Date | null;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller | null;
  }
}

export const CallerOf = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);
