import { type AttemptState, DAY_MS, type Orders, type RecountedAttempt, taskOutlineSchema } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Entry } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { Clock } from '../platform/clock.js';
import { Uplink } from '../uplink/uplink.js';
import { ChangesSender } from '../workspaces/changes-sender.js';
import { endedState, inPages, instant, sendable } from './messages.js';
import { OrderReconciler } from './order-reconciler.js';

/** For a hub whose clock was wrong. It ignores what it already knows. */
const MARGIN_MS = DAY_MS / 2;

/** Tells a hub that was restored from a backup what has happened here since. */
@Injectable()
export class RecountSender {
  constructor(
    private readonly uplink: Uplink,
    private readonly journal: Journal,
    private readonly orders: OrderReconciler,
    private readonly changes: ChangesSender,
    private readonly clock: Clock,
  ) {}

  async send({ backupAgeMs, attemptIds }: NonNullable<Orders['restored']>): Promise<void> {
    const [sinceMs, awaited] = [this.clock.now() - backupAgeMs - MARGIN_MS, new Set(attemptIds)];
    const tombstones = await this.journal.tombstonesWhere(
      ({ attemptId, endedAtMs }) => endedAtMs >= sinceMs || awaited.has(attemptId),
    );
    const attempts: RecountedAttempt[] = [];
    for (const tombstone of tombstones) {
      const entry = await this.changes.send(tombstone);
      attempts.push(recounted(entry, sendable({ ...endedState(entry), estimate: undefined })));
    }
    attempts.push(...this.journal.all.map((entry) => recounted(entry, stillOpen(entry))));

    for (const page of [...inPages(attempts), []]) {
      const recount = { sentAt: instant(this.clock.now()), attempts: page, isLast: page.length === 0 };
      this.orders.stop((await this.uplink.ask('attempts.recount', recount)).stop);
    }
  }
}

function recounted(entry: Entry, state: AttemptState): RecountedAttempt {
  if (entry.state === 'ended') return { state, taskId: entry.taskId, outline: entry.outline };
  return { state, taskId: entry.assignment.taskId, outline: taskOutlineSchema.parse(entry.assignment) };
}

/** The rest follows in the usual way, and so does an end that is yet to be told, after its log. */
function stillOpen(entry: Entry): AttemptState {
  const { attemptId } = entry;
  return entry.state === 'queued' || entry.startedAtMs === null
    ? { attemptId, state: 'queued', waiting: null, unstored: true }
    : { attemptId, state: 'running', startedAt: instant(entry.startedAtMs) };
}
