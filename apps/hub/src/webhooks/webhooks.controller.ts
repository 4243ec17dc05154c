import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { Endpoint, OWNER } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { WebhooksService } from './webhooks.service.js';

@Controller('v1/webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: WebhooksService) {}

  @IdempotentPost()
  @Endpoint({
    summary: 'Add a webhook, and show its signing secret',
    allow: OWNER,
    answer: Api.issuedWebhookSchema,
    status: 201,
  })
  create(
    @Body({ schema: Api.webhookRequestSchema }) request: Api.WebhookRequest,
    @RememberOf() remember: Remember<Api.IssuedWebhook>,
  ): Promise<Api.IssuedWebhook> {
    return this.webhooks.create(request, remember);
  }

  @Get()
  @Endpoint({ summary: 'List webhooks', allow: OWNER, answer: Api.webhookListSchema })
  list(@Query({ schema: Api.pageQuerySchema }) query: Api.PageQuery): Promise<Api.WebhookList> {
    return this.webhooks.list(query);
  }

  @IdempotentPost(':id/test')
  @Endpoint({ summary: 'Send a webhook a sample message', allow: OWNER, answer: Api.webhookSchema })
  test(@Param('id', { schema: Api.idSchema }) id: string): Promise<Api.Webhook> {
    return this.webhooks.test(id);
  }

  @Delete(':id')
  @Endpoint({ summary: 'Remove a webhook', allow: OWNER })
  remove(@Param('id', { schema: Api.idSchema }) id: string): Promise<void> {
    return this.webhooks.remove(id);
  }
}
