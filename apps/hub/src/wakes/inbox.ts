import { Database } from '@leeway/database';
import { LIMITS, type ReadWakesRequest, SECOND_MS, type WakeList, type WakeQuery } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Remember } from '../access/remember.js';
import { Clock } from '../platform/clock.js';
import { pageOf } from '../platform/paging.js';
import { invalidField } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { WAKES_STORED } from './wake-signals.js';
import { presentWake, WITH_NOTICE } from './wake-view.js';

const OLDEST_FIRST = { orderBy: { sequence: 'asc' }, include: WITH_NOTICE } as const;

/** A lead's wakes, as it reads them. */
@Injectable()
export class Inbox {
  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
    private readonly clock: Clock,
  ) {}

  async list(leadId: string, query: WakeQuery): Promise<WakeList> {
    const where = {
      leadId,
      sequence: { gt: await this.sequenceOf(leadId, query.cursor) },
      ...(query.unread && { readAt: null }),
    };
    const found = await this.signals.wait({
      signal: WAKES_STORED,
      concerns: ({ leadIds }) => leadIds.includes(leadId),
      look: () => this.database.wake.findMany({ where, take: query.limit + 1, ...OLDEST_FIRST }),
      isReady: ({ length }) => length > 0,
      waitMs: query.waitSeconds * SECOND_MS,
    });
    const { rows, nextCursor } = pageOf(found, query, ({ id }) => id);
    return { wakes: rows.map(presentWake), nextCursor };
  }

  /** Answers with the wakes that this call marked, so that two readers never both get one. */
  async markRead(leadId: string, { ids }: ReadWakesRequest, remember: Remember<WakeList>): Promise<WakeList> {
    const where = { leadId, readAt: null, ...(ids && { id: { in: ids } }) };
    const unread = await this.database.wake.findMany({ where, take: LIMITS.pageSize, ...OLDEST_FIRST });
    if (unread.length === 0) return { wakes: [], nextCursor: null };
    const readAt = this.clock.now();
    return this.database.$transaction(async (tx) => {
      const marked = await tx.wake.updateManyAndReturn({
        where: { id: { in: unread.map(({ id }) => id) }, readAt: null },
        data: { readAt },
        select: { id: true },
      });
      const markedIds = new Set(marked.map(({ id }) => id));
      const wakes = unread.filter(({ id }) => markedIds.has(id)).map((row) => presentWake({ ...row, readAt }));
      return remember(tx, { wakes, nextCursor: null });
    });
  }

  private async sequenceOf(leadId: string, cursor: string | undefined): Promise<number> {
    if (cursor === undefined) return 0;
    const wake = await this.database.wake.findFirst({ where: { id: cursor, leadId } });
    if (wake) return wake.sequence;
    throw invalidField('cursor', `this lead has no wake ${cursor}. Start again without a cursor`);
  }
}
