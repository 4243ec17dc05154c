import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { HiresService } from './hires.service.js';

@Controller('v1/hires')
export class HiresController {
  constructor(private readonly hires: HiresService) {}

  @IdempotentPost()
  @Endpoint({ summary: 'Take a seat on the best account', allow: OWNER_OR_LEAD, answer: Api.hireSchema, status: 201 })
  hire(
    @Body({ schema: Api.hireRequestSchema }) request: Api.HireRequest,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Hire>,
  ): Promise<Api.Hire> {
    return this.hires.hire(request, caller, remember);
  }

  @Get()
  @Endpoint({ summary: 'List live seats', allow: FLEET_READERS, answer: Api.hireListSchema })
  list(
    @Query({ schema: Api.pageQuerySchema }) query: Api.PageQuery,
    @CallerOf() caller: Caller,
  ): Promise<Api.HireList> {
    return this.hires.list(query, caller);
  }

  @IdempotentPost(':id/renew')
  @Endpoint({ summary: 'Keep a seat for 30 minutes from now', allow: OWNER_OR_LEAD, answer: Api.hireSchema })
  renew(@Param('id', { schema: Api.idSchema }) id: string, @CallerOf() caller: Caller): Promise<Api.Hire> {
    return this.hires.renew(id, caller);
  }

  @Delete(':id')
  @Endpoint({ summary: 'Give a seat back', allow: OWNER_OR_LEAD })
  end(@Param('id', { schema: Api.idSchema }) id: string, @CallerOf() caller: Caller): Promise<void> {
    return this.hires.end(id, caller);
  }
}
