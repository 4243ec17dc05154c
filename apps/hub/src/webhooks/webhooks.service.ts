import { Database, type Rows, takeLock } from '@leeway/database';
import {
  type IssuedWebhook,
  LIMITS,
  type PageQuery,
  type WakeKind,
  type Webhook,
  type WebhookFormat,
  type WebhookList,
  type WebhookRequest,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Remember } from '../access/remember.js';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { byId, pageOf } from '../platform/paging.js';
import { Refusal } from '../platform/refusal.js';
import { newSigningSecret } from './message.js';
import { WebhookSender } from './webhook-sender.js';

const DEFAULT_KINDS: WakeKind[] = ['run-out', 'ran-out', 'recovered', 'signed-out', 'machine-copied'];

@Injectable()
export class WebhooksService {
  constructor(
    private readonly database: Database,
    private readonly sender: WebhookSender,
    private readonly clock: Clock,
  ) {}

  create(
    { url, format = 'json', kinds = DEFAULT_KINDS }: WebhookRequest,
    remember: Remember<IssuedWebhook>,
  ): Promise<IssuedWebhook> {
    return this.database.$transaction(async (tx) => {
      await takeLock(tx, 'webhooks');
      if ((await tx.webhook.count()) >= LIMITS.webhooks) {
        throw new Refusal('too_large', `There can be at most ${LIMITS.webhooks} webhooks. Remove one first.`);
      }
      const afterSequence = (await tx.notice.aggregate({ _max: { sequence: true } }))._max.sequence ?? 0;
      const webhook = { id: newId('webhook'), url, format, kinds: [...new Set(kinds)], secret: newSigningSecret() };
      const row = await tx.webhook.create({ data: { ...webhook, afterSequence, createdAt: this.clock.now() } });
      return remember(tx, { ...presentWebhook(row), secret: row.secret });
    });
  }

  async list(query: PageQuery): Promise<WebhookList> {
    const { rows, nextCursor } = pageOf(await this.database.webhook.findMany(byId(query)), query, ({ id }) => id);
    return { webhooks: rows.map(presentWebhook), nextCursor };
  }

  async test(id: string): Promise<Webhook> {
    await this.sender.send(await this.find(id), {
      id: newId('notice'),
      kind: 'test',
      accountId: null,
      taskId: null,
      text: 'This is a test from Leeway. Its warnings will arrive here.',
      createdAt: this.clock.now(),
    });
    return presentWebhook(await this.find(id));
  }

  async remove(id: string): Promise<void> {
    await this.find(id);
    await this.database.webhook.deleteMany({ where: { id } });
  }

  private async find(id: string): Promise<Rows.Webhook> {
    const row = await this.database.webhook.findUnique({ where: { id } });
    if (!row) throw new Refusal('not_found', `There is no webhook ${id}. List them with: leeway webhooks`);
    return row;
  }
}

function presentWebhook({ id, url, format, kinds, createdAt, lastDeliveredAt, lastError }: Rows.Webhook): Webhook {
  return {
    id,
    url,
    format: format as WebhookFormat,
    kinds: kinds as WakeKind[],
    createdAt: createdAt.toISOString(),
    lastDeliveredAt: lastDeliveredAt?.toISOString() ?? null,
    lastError,
  };
}
