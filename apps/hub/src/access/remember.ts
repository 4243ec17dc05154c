import type { Transaction } from '@leeway/database';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/**
 * Stores a route's answer under the request's `Idempotency-Key`, and gives it back. Call it inside the transaction
 * that does the work: then both are committed or neither is, whenever the hub dies.
 */
export type Remember<Answer> = (tx: Transaction, answer: Answer) => Promise<Answer>;

declare module 'fastify' {
  interface FastifyRequest {
    /** Null without a key. */
    remember: Remember<unknown> | null;
    /** The body as it was sent. */
    bodyText: string;
  }
}

const rememberNothing: Remember<unknown> = (_tx, answer) => Promise.resolve(answer);

export const RememberOf = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().remember ?? rememberNothing,
);
