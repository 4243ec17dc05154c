import * as Api from '@leeway/protocol';
import { Body, Controller, Get, Param, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { LeadsService } from '../leads/leads.service.js';
import { Inbox } from './inbox.js';

@Controller('v1/leads/:id/wakes')
export class WakesController {
  constructor(
    private readonly leads: LeadsService,
    private readonly inbox: Inbox,
  ) {}

  @Get()
  @Endpoint({ summary: "List a lead's wakes, or wait for one", allow: FLEET_READERS, answer: Api.wakeListSchema })
  async list(
    @CallerOf() caller: Caller,
    @Param('id', { schema: Api.idSchema }) idOrMe: string,
    @Query({ schema: Api.wakeQuerySchema }) query: Api.WakeQuery,
  ): Promise<Api.WakeList> {
    return this.inbox.list(await this.leads.visibleId(caller, idOrMe), query);
  }

  @IdempotentPost('read')
  @Endpoint({ summary: 'Mark wakes as read', allow: OWNER_OR_LEAD, answer: Api.wakeListSchema })
  async markRead(
    @CallerOf() caller: Caller,
    @Param('id', { schema: Api.idSchema }) idOrMe: string,
    @Body({ schema: Api.readWakesRequestSchema }) request: Api.ReadWakesRequest,
    @RememberOf() remember: Remember<Api.WakeList>,
  ): Promise<Api.WakeList> {
    return this.inbox.markRead(await this.leads.visibleId(caller, idOrMe), request, remember);
  }
}
