import * as Api from '@leeway/protocol';
import { Body, Controller, Get, Header, Param, StreamableFile } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { WorktreeCleaning } from './worktree-cleaning.js';
import { WorktreeQueries } from './worktree-queries.js';

const TaskId = (): ParameterDecorator => Param('id', { schema: Api.idSchema });

@Controller('v1')
export class WorktreesController {
  constructor(
    private readonly queries: WorktreeQueries,
    private readonly cleaning: WorktreeCleaning,
  ) {}

  @Get('tasks/:id/diff')
  @Header('x-content-type-options', 'nosniff')
  @Endpoint({ summary: "A task's changes, as a patch for `git apply`", allow: FLEET_READERS, status: 200 })
  async diff(@TaskId() id: string, @CallerOf() caller: Caller): Promise<StreamableFile> {
    return new StreamableFile(await this.queries.patch(id, caller), { type: 'text/x-diff; charset=utf-8' });
  }

  @Get('tasks/:id/worktree')
  @Endpoint({
    summary: 'List a task and the replies that share its worktree, newest first',
    allow: FLEET_READERS,
    answer: Api.worktreeTasksSchema,
  })
  sharing(@TaskId() id: string, @CallerOf() caller: Caller): Promise<Api.WorktreeTasks> {
    return this.queries.sharing(id, caller);
  }

  @IdempotentPost('worktrees/clean')
  @Endpoint({
    summary: 'Remove the worktrees whose commits are safe elsewhere',
    allow: OWNER_OR_LEAD,
    answer: Api.cleaningSchema,
  })
  clean(
    @Body({ schema: Api.cleanRequestSchema.default({}) }) request: Api.CleanRequest,
    @CallerOf() caller: Caller,
  ): Promise<Api.Cleaning> {
    return this.cleaning.clean(request, caller);
  }
}
