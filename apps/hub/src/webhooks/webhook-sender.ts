import { Database, type Rows } from '@leeway/database';
import { DAY_MS, LIMITS, MINUTE_MS, SECOND_MS, type WakeKind, type WebhookFormat } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { type JobQueue, Jobs } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { NOTICES_STORED } from '../wakes/wake-signals.js';
import { signedMessage, type WebhookEvent } from './message.js';
import { type Failure, post } from './post.js';

const RETRIES = { attempts: 5, backoff: { type: 'exponential', delay: 2 * SECOND_MS } };
const TRIED_FOR_MS = DAY_MS;

/** Sends each webhook its notices in order. Each has one job and there is a worker for each, so a dead one delays no other. */
@Injectable()
export class WebhookSender implements OnModuleDestroy {
  private readonly queue: JobQueue<{ webhookId: string }>;
  private readonly stopping = new AbortController();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    signals: Signals,
    jobs: Jobs,
  ) {
    this.queue = jobs.queue('send-webhook', ({ webhookId }) => this.sendUnsent(webhookId), LIMITS.webhooks);
    signals.on(NOTICES_STORED, () => this.queueThoseBehind());
    jobs.every('sweep-webhooks', MINUTE_MS, () => this.queueThoseBehind());
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  /** Sends one message, and notes on the webhook how it went. */
  async send({ id, url, format, secret }: Rows.Webhook, event: WebhookEvent): Promise<Failure | null> {
    const message = signedMessage(event, format as WebhookFormat, secret, this.clock.nowMs());
    const failure = await post(url, message, this.stopping.signal);
    this.stopping.signal.throwIfAborted();
    const data = failure ? { lastError: failure.words } : { lastError: null, lastDeliveredAt: this.clock.now() };
    await this.database.webhook.updateMany({ where: { id }, data });
    return failure;
  }

  private async queueThoseBehind(): Promise<void> {
    for (const webhook of await this.database.webhook.findMany()) {
      if (!(await this.nextFor(webhook))) continue;
      await this.queue.add(
        { webhookId: webhook.id },
        { ...RETRIES, deduplication: { id: webhook.id, keepLastIfActive: true } },
      );
    }
  }

  private async sendUnsent(webhookId: string): Promise<void> {
    for (;;) {
      const webhook = await this.database.webhook.findUnique({ where: { id: webhookId } });
      const notice = webhook && (await this.nextFor(webhook));
      if (!webhook || !notice) return;
      const failure = await this.send(webhook, { ...notice, kind: notice.kind as WakeKind });
      if (failure && !failure.final) throw new Error(`${webhookId}: ${failure.words}`);
      await this.database.webhookDelivery.createMany({
        data: { webhookId, noticeId: notice.id },
        skipDuplicates: true,
      });
    }
  }

  private nextFor({ id, kinds, afterSequence }: Rows.Webhook): Promise<Rows.Notice | null> {
    return this.database.notice.findFirst({
      where: {
        kind: { in: kinds },
        sequence: { gt: afterSequence },
        createdAt: { gt: new Date(this.clock.nowMs() - TRIED_FOR_MS) },
        deliveries: { none: { webhookId: id } },
      },
      orderBy: { sequence: 'asc' },
    });
  }
}
