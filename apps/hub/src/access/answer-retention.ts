import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';

const REMEMBERED_FOR_MS = DAY_MS;

/** Forgets the answers kept for an `Idempotency-Key`. */
@Injectable()
export class AnswerRetention {
  constructor(database: Database, clock: Clock, jobs: Jobs) {
    jobs.every('forget-answers', HOUR_MS, () =>
      database.rememberedAnswer.deleteMany({
        where: { createdAt: { lt: new Date(clock.nowMs() - REMEMBERED_FOR_MS) } },
      }),
    );
  }
}
