import { Database, takeLock, type Transaction } from '@leeway/database';
import type { WakeKind } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { Signals } from '../platform/signals.js';
import { NOTICES_STORED, WAKES_STORED } from './wake-signals.js';

export interface WakeDraft {
  /** Names what happened. A lead hears of one key once, and so do the owner's webhooks. */
  key: string;
  kind: WakeKind;
  /** With null, only the webhooks hear. */
  leadId: string | null;
  text: string;
  accountId?: string;
  windowId?: string;
  taskId?: string;
  /** The cycle or profile that it warns of, until the warning is lifted. */
  standsFor?: string;
}

/** What was new. */
export interface StoredWakes {
  notices: number;
  leadIds: string[];
}

/** The one way in for a wake. "Once" is the unique rows here, and nothing in memory. */
@Injectable()
export class Wakes {
  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
    private readonly clock: Clock,
  ) {}

  /** Inside the transaction that makes them true. Pass the result to `deliver` after the commit. */
  async store(tx: Transaction, drafts: readonly WakeDraft[]): Promise<StoredWakes> {
    if (drafts.length === 0) return { notices: 0, leadIds: [] };
    const createdAt = this.clock.now();
    // Inserted in one order everywhere, so that two hubs cannot deadlock.
    const sorted = drafts.toSorted((one, other) =>
      `${one.key} ${one.leadId}`.localeCompare(`${other.key} ${other.leadId}`),
    );
    const byKey = new Map(sorted.map(({ leadId, ...notice }) => [notice.key, notice]));
    const created = await tx.notice.createMany({
      data: Array.from(byKey.values(), (notice) => ({ ...notice, id: newId('notice'), createdAt })),
      skipDuplicates: true,
    });

    const addressed = [...new Set(sorted.flatMap(({ leadId }) => leadId ?? []))];
    if (addressed.length === 0) return { notices: created.count, leadIds: [] };
    const leads = await tx.lead.findMany({ where: { id: { in: addressed } }, select: { id: true } });
    const notices = await tx.notice.findMany({
      where: { key: { in: [...byKey.keys()] } },
      select: { id: true, key: true },
    });
    const existing = new Set(leads.map(({ id }) => id));
    const noticeIds = new Map(notices.map(({ id, key }) => [key, id]));
    // Wakes then commit in the order they are numbered, so a reader's cursor cannot pass one that is still to come.
    await takeLock(tx, 'wakes');
    const wakes = await tx.wake.createManyAndReturn({
      data: sorted.flatMap(({ key, leadId, text }) => {
        const noticeId = noticeIds.get(key);
        return noticeId && leadId && existing.has(leadId)
          ? { id: newId('wake'), noticeId, leadId, text, createdAt }
          : [];
      }),
      skipDuplicates: true,
      select: { leadId: true },
    });
    return { notices: created.count, leadIds: [...new Set(wakes.map(({ leadId }) => leadId))] };
  }

  /** If the hub stops before this, a sweep delivers them. */
  deliver({ notices, leadIds }: StoredWakes): void {
    if (notices > 0) this.signals.emit(NOTICES_STORED, null);
    if (leadIds.length > 0) this.signals.emit(WAKES_STORED, { leadIds });
  }

  /** Stores and delivers, in one transaction with whatever `alongside` writes. */
  async send(drafts: readonly WakeDraft[], alongside?: (tx: Transaction) => Promise<unknown>): Promise<void> {
    const stored = await this.database.$transaction(async (tx) => {
      await alongside?.(tx);
      return this.store(tx, drafts);
    });
    this.deliver(stored);
  }
}
