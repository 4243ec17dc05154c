import * as Api from '@leeway/protocol';
import { Body, Controller, Get, Param, Patch, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { TaskLogs } from '../logs/task-logs.js';
import { Continuations } from './continuations.service.js';
import { Submissions } from './submissions.service.js';
import { TaskControls } from './task-controls.js';
import { TaskQueries } from './task-queries.js';

const TaskId = (): ParameterDecorator => Param('id', { schema: Api.idSchema });

@Controller()
export class TasksController {
  constructor(
    private readonly submissions: Submissions,
    private readonly continuations: Continuations,
    private readonly queries: TaskQueries,
    private readonly controls: TaskControls,
    private readonly logs: TaskLogs,
  ) {}

  @IdempotentPost('v1/tasks')
  @Endpoint({ summary: 'Submit a task', allow: OWNER_OR_LEAD, answer: Api.taskSchema, status: 201 })
  submit(
    @Body({ schema: Api.taskRequestSchema }) request: Api.TaskRequest,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Task>,
  ): Promise<Api.Task> {
    return this.submissions.submitTask(request, caller, remember);
  }

  @IdempotentPost('v1/batches')
  @Endpoint({ summary: 'Submit up to six tasks together', allow: OWNER_OR_LEAD, answer: Api.batchSchema, status: 201 })
  submitBatch(
    @Body({ schema: Api.batchRequestSchema }) { parts }: Api.BatchRequest,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Batch>,
  ): Promise<Api.Batch> {
    return this.submissions.submitBatch(parts, caller, remember);
  }

  @IdempotentPost('v1/placements')
  @Endpoint({
    summary: 'See where a task would go, without submitting it',
    allow: OWNER_OR_LEAD,
    answer: Api.placementSchema,
  })
  dryRun(
    @Body({ schema: Api.taskRequestSchema }) request: Api.TaskRequest,
    @CallerOf() caller: Caller,
  ): Promise<Api.Placement> {
    return this.submissions.dryRun(request, caller);
  }

  @Get('v1/tasks')
  @Endpoint({
    summary: 'List tasks, newest first or in the order of the line',
    allow: FLEET_READERS,
    answer: Api.taskListSchema,
  })
  list(
    @Query({ schema: Api.taskQuerySchema }) query: Api.TaskQuery,
    @CallerOf() caller: Caller,
  ): Promise<Api.TaskList> {
    return this.queries.list(query, caller);
  }

  @Get('v1/tasks/counts')
  @Endpoint({ summary: 'Count tasks by status', allow: FLEET_READERS, answer: Api.taskCountsSchema })
  count(
    @Query({ schema: Api.taskFilterSchema }) filter: Api.TaskFilter,
    @CallerOf() caller: Caller,
  ): Promise<Api.TaskCounts> {
    return this.queries.count(filter, caller);
  }

  @Patch('v1/tasks/:id')
  @Endpoint({ summary: "Change a waiting task's priority", allow: OWNER_OR_LEAD, answer: Api.taskSchema })
  change(
    @TaskId() id: string,
    @Body({ schema: Api.taskPatchSchema }) patch: Api.TaskPatch,
    @CallerOf() caller: Caller,
  ): Promise<Api.Task> {
    return this.controls.change(id, patch, caller);
  }

  @IdempotentPost('v1/tasks/:id/retry')
  @Endpoint({
    summary: 'Run an ended task again, with what was skipped behind it',
    allow: OWNER_OR_LEAD,
    answer: Api.retrySchema,
    status: 201,
  })
  retry(
    @TaskId() id: string,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Retry>,
  ): Promise<Api.Retry> {
    return this.continuations.retry(id, caller, remember);
  }

  @IdempotentPost('v1/tasks/:id/reply')
  @Endpoint({ summary: "Continue an ended task's session", allow: OWNER_OR_LEAD, answer: Api.taskSchema, status: 201 })
  reply(
    @TaskId() id: string,
    @Body({ schema: Api.replyRequestSchema }) request: Api.ReplyRequest,
    @CallerOf() caller: Caller,
    @RememberOf() remember: Remember<Api.Task>,
  ): Promise<Api.Task> {
    return this.continuations.reply(id, request, caller, remember);
  }

  @Get('v1/tasks/:id')
  @Endpoint({ summary: 'Read a task, or wait for it to end', allow: FLEET_READERS, answer: Api.taskDetailSchema })
  read(
    @TaskId() id: string,
    @Query({ schema: Api.taskWaitQuerySchema }) { waitSeconds }: Api.TaskWaitQuery,
    @CallerOf() caller: Caller,
  ): Promise<Api.TaskDetail> {
    return this.queries.one(id, caller, waitSeconds);
  }

  @Get('v1/tasks/:id/placement')
  @Endpoint({
    summary: 'See every place that was considered for a task',
    allow: FLEET_READERS,
    answer: Api.placementSchema,
  })
  placement(
    @TaskId() id: string,
    @Query({ schema: Api.placementQuerySchema }) query: Api.PlacementQuery,
    @CallerOf() caller: Caller,
  ): Promise<Api.Placement> {
    return this.queries.placement(id, query, caller);
  }

  @Get('v1/tasks/:id/log')
  @Endpoint({ summary: "Read a task's log from a byte offset", allow: FLEET_READERS, answer: Api.logSliceSchema })
  log(
    @TaskId() id: string,
    @Query({ schema: Api.logQuerySchema }) query: Api.LogQuery,
    @CallerOf() caller: Caller,
  ): Promise<Api.LogSlice> {
    return this.logs.read(id, query, caller);
  }

  @IdempotentPost(['v1/tasks/:id/start-now', 'api/tasks/:id/start-now'])
  @Endpoint({ summary: 'Start a task that waits only for room', allow: OWNER_OR_LEAD, answer: Api.taskSchema })
  startNow(@TaskId() id: string, @CallerOf() caller: Caller): Promise<Api.Task> {
    return this.controls.startNow(id, caller);
  }

  @IdempotentPost('v1/tasks/:id/stop')
  @Endpoint({ summary: 'Stop a task, and what it delegated', allow: OWNER_OR_LEAD, answer: Api.taskSchema })
  stop(@TaskId() id: string, @CallerOf() caller: Caller): Promise<Api.Task> {
    return this.controls.stop(id, caller);
  }
}
