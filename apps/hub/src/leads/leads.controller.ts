import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { LeadsService } from './leads.service.js';

@Controller('v1/leads')
export class LeadsController {
  constructor(private readonly leads: LeadsService) {}

  @IdempotentPost()
  @Endpoint({ summary: 'Make a lead, with its token', allow: OWNER, answer: Api.issuedLeadSchema, status: 201 })
  create(
    @Body({ schema: Api.leadRequestSchema }) request: Api.LeadRequest,
    @RememberOf() remember: Remember<Api.IssuedLead>,
  ): Promise<Api.IssuedLead> {
    return this.leads.create(request, remember);
  }

  @Get()
  @Endpoint({ summary: 'List leads with their seats', allow: FLEET_READERS, answer: Api.leadListSchema })
  list(@Query({ schema: Api.pageQuerySchema }) query: Api.PageQuery): Promise<Api.LeadList> {
    return this.leads.list(query);
  }

  @Delete(':id')
  @Endpoint({ summary: 'Remove a lead, with its tokens and wakes', allow: OWNER_OR_LEAD })
  async remove(@CallerOf() caller: Caller, @Param('id', { schema: Api.idSchema }) idOrMe: string): Promise<void> {
    await this.leads.remove(await this.leads.visibleId(caller, idOrMe));
  }
}
