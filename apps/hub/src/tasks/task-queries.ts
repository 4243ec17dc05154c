import { Database, type Rows } from '@leeway/database';
import {
  type Continuation,
  type Placement,
  type PlacementQuery,
  SECOND_MS,
  type Task,
  type TaskCounts,
  type TaskDetail,
  type TaskFilter,
  type TaskList,
  type TaskQuery,
  type TaskRequest,
  type TaskStatus,
  taskStatusSchema,
} from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { asTaskRow, isInLine, runsOf, TASK_ROW, type TaskRow } from '../lifecycle/task-row.js';
import { TASK_NEWS } from '../lifecycle/task-signals.js';
import { loadTasks } from '../lifecycle/task-store.js';
import { presentTask } from '../lifecycle/task-view.js';
import { ExpectedStarts, queuedInOrder } from '../line/expected-starts.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { type Page, pageOf } from '../platform/paging.js';
import { invalidField, Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { SettingsService } from '../settings/settings.service.js';
import { noSuchTask, visibleTo } from './own-task.js';
import { matching } from './task-filter.js';

const LAST_SEQUENCE = 2 ** 31 - 1;

/** What a task was submitted with. */
export function requestOf({
  request,
  prompt,
  command,
  after,
}: Pick<Rows.Task, 'request' | 'prompt' | 'command' | 'after'>): TaskRequest {
  return {
    ...(request as object),
    ...(prompt === null ? { command } : { prompt }),
    ...(after.length > 0 && { after }),
  };
}

@Injectable()
export class TaskQueries {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly machines: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    private readonly signals: Signals,
  ) {}

  async list(query: TaskQuery, caller: Caller): Promise<TaskList> {
    if (query.cursor !== undefined && !/^\d{1,9}$/.test(query.cursor)) {
      throw invalidField('cursor', 'must be the nextCursor of an earlier page');
    }
    const { rows, nextCursor } = await (query.order === 'line'
      ? this.inLineOrder(query, caller)
      : this.newest(query, caller));
    const capacity = this.machines
      .all()
      .flatMap(({ name, connected, capacity }) => (connected && capacity ? [{ machine: name, ...capacity }] : []))
      .sort((one, other) => one.machine.localeCompare(other.machine));
    return { tasks: await this.present(rows), capacity, nextCursor };
  }

  async count(filter: TaskFilter, caller: Caller): Promise<TaskCounts> {
    const groups = await this.database.$queryRaw<{ status: TaskStatus; count: number }[]>`
      SELECT status::text, count(*)::int ${matching(filter, caller)} GROUP BY 1`;
    const counts = taskStatusSchema.options.map((status) => [
      status,
      groups.find((group) => group.status === status)?.count ?? 0,
    ]);
    return {
      counts: Object.fromEntries(counts) as TaskCounts['counts'],
      total: groups.reduce((sum, { count }) => sum + count, 0),
    };
  }

  /** Holds the answer until the task has ended, or the time is up. */
  one(id: string, caller: Caller, waitSeconds = 0): Promise<TaskDetail> {
    return this.until(id, caller, ({ status }) => hasEnded(status), waitSeconds);
  }

  until(id: string, caller: Caller, isReady: (task: TaskDetail) => boolean, waitSeconds: number): Promise<TaskDetail> {
    return this.signals.wait({
      signal: TASK_NEWS,
      concerns: ({ taskId, changed }) => changed && taskId === id,
      look: () => this.detail(id, caller),
      isReady,
      waitMs: waitSeconds * SECOND_MS,
    });
  }

  async placement(id: string, { attempt: number }: PlacementQuery, caller: Caller): Promise<Placement> {
    const where = { id, ...visibleTo(caller) };
    const row = await this.database.task.findFirst({
      ...TASK_ROW,
      omit: { ...TASK_ROW.omit, placement: false },
      where,
    });
    if (!row) throw noSuchTask(id);
    const task = asTaskRow(row);
    const attempt =
      number === undefined ? (isInLine(task) ? undefined : task.attempts.at(-1)) : runsOf(task)[number - 1];
    if (number !== undefined && !attempt) throw new Refusal('not_found', `“${task.title}” has no attempt ${number}.`);

    const decided = attempt
      ? await this.database.attempt.findUnique({ where: { id: attempt.id }, select: { placement: true } })
      : row;
    const unrecorded: Placement = {
      decidedAt: (attempt?.offeredAt ?? task.createdAt).toISOString(),
      machine: attempt?.machineName ?? null,
      accountChoice: attempt?.accountChoice ?? null,
      waiting: null,
      candidates: [],
    };
    const placement = (decided?.placement as Placement | null) ?? unrecorded;
    return isInLine(task) && !attempt ? { ...placement, waiting: task.waiting } : placement;
  }

  /** With an expected start for each that waits in the line for a place. */
  async present(tasks: TaskRow[]): Promise<Task[]> {
    if (!tasks.some((task) => isInLine(task) && task.waiting?.reason === 'room')) return tasks.map(presentTask);
    return this.lifecycle.read((live) => {
      const view = { tasks: live, machines: this.machines, settings: this.settings.current, now: this.clock.now() };
      const starts = new ExpectedStarts(view);
      return tasks.map((task) => ({ ...presentTask(task), waiting: task.waiting && starts.for(task, task.waiting) }));
    });
  }

  private async newest(query: TaskQuery, caller: Caller): Promise<Page<TaskRow>> {
    const found = await this.database.$queryRaw<{ id: string; sequence: number }[]>`
      SELECT id, sequence ${matching(query, caller)} AND sequence < ${Number(query.cursor ?? LAST_SEQUENCE)}
      ORDER BY sequence DESC LIMIT ${query.limit + 1}`;
    const { rows, nextCursor } = pageOf(found, query, ({ sequence }) => String(sequence));
    return { rows: (await loadTasks(this.database, { id: { in: rows.map(({ id }) => id) } })).reverse(), nextCursor };
  }

  /** The cursor counts places, since the order changes as tasks start. */
  private async inLineOrder(query: TaskQuery, caller: Caller): Promise<Page<TaskRow>> {
    const found = await this.database.$queryRaw<
      { id: string }[]
    >`SELECT id ${matching(query, caller)} AND status = 'queued'`;
    const ids = new Set(found.map(({ id }) => id));
    const line = (await this.lifecycle.read((tasks) => queuedInOrder({ tasks }))).filter(({ id }) => ids.has(id));
    const from = Number(query.cursor ?? 0);
    return pageOf(line.slice(from), query, () => String(from + query.limit));
  }

  private async detail(id: string, caller: Caller): Promise<TaskDetail> {
    const where = { id, ...visibleTo(caller) };
    const row = await this.database.task.findFirst({ where, include: TASK_ROW.include, omit: { placement: true } });
    if (!row) throw noSuchTask(id);
    const [task] = (await this.present([asTaskRow(row)])) as [Task];
    const continuedBy = hasEnded(row.status) ? await this.continuationsOf(id) : [];
    return {
      ...task,
      prompt: row.prompt,
      command: row.prompt === null ? row.command : null,
      request: requestOf(row),
      continuedBy,
    };
  }

  private continuationsOf(id: string): Promise<Continuation[]> {
    return this.database.$queryRaw`
      SELECT id AS "taskId", "continuesKind"::text AS kind FROM public."Task" WHERE "continuesId" = ${id} ORDER BY sequence`;
  }
}
