import * as Api from '@leeway/protocol';
import { Controller, Get, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { RoundsService } from './rounds.service.js';

@Controller('v1/rounds')
export class RoundsController {
  constructor(private readonly rounds: RoundsService) {}

  @IdempotentPost()
  @Endpoint({
    summary: 'Run a round, and answer once its wakes are stored',
    allow: OWNER_OR_LEAD,
    answer: Api.roundSchema,
    status: 201,
  })
  run(@CallerOf() { leadId }: Caller): Promise<Api.Round> {
    return this.rounds.run(leadId);
  }

  @Get('latest')
  @Endpoint({ summary: 'The latest round', allow: FLEET_READERS, answer: Api.roundSchema })
  latest(@CallerOf() { leadId }: Caller): Promise<Api.Round> {
    return this.rounds.latest(leadId);
  }

  @Get('now')
  @Endpoint({ summary: 'The fleet as a round would see it now', allow: FLEET_READERS, answer: Api.roundSchema })
  preview(
    @CallerOf() { leadId }: Caller,
    @Query({ schema: Api.roundPreviewQuerySchema }) { since }: Api.RoundPreviewQuery,
  ): Promise<Api.Round> {
    return this.rounds.preview(since, leadId);
  }
}
