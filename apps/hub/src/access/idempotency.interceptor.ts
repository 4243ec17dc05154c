import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS } from '@leeway/protocol';
import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { Refusal } from '../platform/refusal.js';
import { seal, unseal } from './sealing.js';
import { hashOf } from './secrets.js';

const REMEMBERED_FOR_MS = DAY_MS;

/** A request repeated with the same `Idempotency-Key` gets the first answer, and creates nothing more. */
@Injectable()
export class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    jobs.every('forget-answers', HOUR_MS, () =>
      database.rememberedAnswer.deleteMany({
        where: { createdAt: { lt: new Date(clock.nowMs() - REMEMBERED_FOR_MS) } },
      }),
    );
  }

  intercept(context: ExecutionContext, next: CallHandler<unknown>): Observable<unknown> {
    if (context.getType() !== 'http') return next.handle();
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const key = request.method === 'POST' && request.headers['idempotency-key'];
    return key ? from(this.once(request, String(key), () => lastValueFrom(next.handle()))) : next.handle();
  }

  private async once(request: FastifyRequest, key: string, handle: () => Promise<unknown>): Promise<unknown> {
    const body = JSON.stringify(request.body ?? {});
    // An answer may hold a new token, so only the caller's own secret unlocks it. Without a token, that is the key it spends.
    const secret = `${request.caller ? (request.headers.authorization ?? '') : body}\n${key}`;
    const id = hashOf(secret);
    const requestHash = hashOf(`${request.url}\n${body}`);
    const answers = this.database.rememberedAnswer;

    const claim = await answers.createMany({
      data: { id, requestHash, createdAt: this.clock.now() },
      skipDuplicates: true,
    });
    if (claim.count === 0) return this.firstAnswer(id, requestHash, secret);
    const answer = await handle().catch(async (error: unknown) => {
      // After any other failure the work may have been committed, so the key stays taken.
      if (error instanceof Refusal) await answers.delete({ where: { id } });
      throw error;
    });
    await answers.update({ where: { id }, data: { sealed: seal(JSON.stringify({ answer }), secret) } });
    return answer;
  }

  private async firstAnswer(id: string, requestHash: string, secret: string): Promise<unknown> {
    const first = await this.database.rememberedAnswer.findUnique({ where: { id } });
    if (first && first.requestHash !== requestHash) {
      throw new Refusal('idempotency_key_reused', 'That Idempotency-Key went with a different request. Use a new key.');
    }
    if (!first?.sealed) {
      throw new Refusal(
        'request_in_progress',
        'A request with that Idempotency-Key has not answered yet. Try again; if this lasts, it was cut off, so check whether it took effect.',
      );
    }
    return (JSON.parse(unseal(first.sealed, secret)) as { answer: unknown }).answer;
  }
}
