import * as Api from '@leeway/protocol';
import { Body, Controller } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { Backlogs } from './backlogs.service.js';

@Controller('v1/backlogs')
export class BacklogsController {
  constructor(private readonly backlogs: Backlogs) {}

  @IdempotentPost()
  @Endpoint({ summary: 'Add what a backlog lacks', allow: OWNER_OR_LEAD, answer: Api.backlogSchema, status: 201 })
  submit(
    @Body({ schema: Api.backlogRequestSchema }) request: Api.BacklogRequest,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Backlog>,
  ): Promise<Api.Backlog> {
    return this.backlogs.submit(request, caller, remember);
  }

  @IdempotentPost('plan')
  @Endpoint({
    summary: 'See what would start when and on what, without submitting it',
    allow: OWNER_OR_LEAD,
    answer: Api.backlogPlanSchema,
  })
  plan(
    @Body({ schema: Api.backlogPlanRequestSchema }) request: Api.BacklogPlanRequest,
    @CallerOf() caller: Caller,
  ): Promise<Api.BacklogPlan> {
    return this.backlogs.plan(request, caller);
  }
}
