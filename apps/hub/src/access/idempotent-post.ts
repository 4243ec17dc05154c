import { Database } from '@leeway/database';
import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  Post,
  UseInterceptors,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Clock } from '../platform/clock.js';
import { Refusal } from '../platform/refusal.js';
import { seal, unseal } from './sealing.js';
import { hashOf } from './secrets.js';

interface Asked {
  id: string;
  requestHash: string;
  secret: string;
}

/** A request repeated with the same `Idempotency-Key` gets the first answer, and creates nothing more. */
@Injectable()
class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const key = request.headers['idempotency-key'];
    return key ? from(this.once(request, String(key), () => lastValueFrom(next.handle()))) : next.handle();
  }

  private async once(request: FastifyRequest, key: string, handle: () => Promise<unknown>): Promise<unknown> {
    const asked = askedIn(request, key);
    const earlier = await this.answerTo(asked);
    if (earlier) return earlier.answer;

    let isStored = false as boolean;
    request.remember = async (tx, answer) => {
      const { id, requestHash, secret } = asked;
      const sealed = seal(JSON.stringify({ answer }), secret);
      await tx.rememberedAnswer.createMany({ data: { id, requestHash, sealed, createdAt: this.clock.now() } });
      isStored = true;
      return answer;
    };
    try {
      const answer = await handle();
      // A route that is harmless to repeat does not store its answer itself.
      return isStored ? answer : await request.remember(this.database, answer);
    } catch (error) {
      // Of requests that race, the unique row lets one commit, and the rest are given its answer.
      const first = await this.answerTo(asked);
      if (first) return first.answer;
      throw error;
    }
  }

  private async answerTo({ id, requestHash, secret }: Asked): Promise<{ answer: unknown } | null> {
    const first = await this.database.rememberedAnswer.findUnique({ where: { id } });
    if (!first) return null;
    if (first.requestHash === requestHash) return JSON.parse(unseal(first.sealed, secret)) as { answer: unknown };
    throw new Refusal('idempotency_key_reused', 'That Idempotency-Key went with a different request. Use a new key.');
  }
}

/** Every POST is one. A global interceptor would do the same, but slow every GET and every report. */
export function IdempotentPost(path?: string | string[]): MethodDecorator {
  return applyDecorators(Post(path), UseInterceptors(IdempotencyInterceptor));
}

function askedIn({ caller, headers, url, bodyText }: FastifyRequest, key: string): Asked {
  // An answer may hold a new token, so only the caller's own secret unlocks it. Without a token, that is the key it spends.
  const secret = `${caller ? (headers.authorization ?? '') : bodyText}\n${key}`;
  return { id: hashOf(secret), requestHash: hashOf(`${url}\n${bodyText}`), secret };
}
