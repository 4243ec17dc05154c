import { Database, type Prisma } from '@leeway/database';
import { type Placement, SECOND_MS, type TaskDetail, type TaskList, type TaskQuery } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { pageOf } from '../platform/paging.js';
import { invalidField, Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { asTaskRow, TASK_ROW, UNFINISHED } from './task-row.js';
import { TASK_NEWS } from './task-signals.js';
import { presentTask } from './task-view.js';

/** To a lead, another's task is one that does not exist. */
export function visibleTo({ leadId }: Caller): { leadId?: string } {
  return leadId === null ? {} : { leadId };
}

export function noSuchTask(id: string): Refusal {
  return new Refusal('not_found', `There is no task ${id}. List them with: leeway tasks`);
}

@Injectable()
export class TaskQueries {
  constructor(
    private readonly database: Database,
    private readonly machines: MachineDirectory,
    private readonly signals: Signals,
  ) {}

  async list(query: TaskQuery, caller: Caller): Promise<TaskList> {
    const where = { AND: [visibleTo(caller), filterOf(query)] };
    const found = await this.database.task.findMany({
      ...TASK_ROW,
      where,
      orderBy: { sequence: 'desc' },
      take: query.limit + 1,
    });
    const { rows, nextCursor } = pageOf(found, query, ({ sequence }) => String(sequence));
    const capacity = this.machines
      .all()
      .flatMap(({ name, connected, capacity }) => (connected && capacity ? [{ machine: name, ...capacity }] : []))
      .sort((one, other) => one.machine.localeCompare(other.machine));
    return { tasks: rows.map(asTaskRow).map(presentTask), capacity, nextCursor };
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

  async placement(id: string, caller: Caller): Promise<Placement> {
    const select = { placement: true, createdAt: true };
    const task = await this.database.task.findFirst({ where: { id, ...visibleTo(caller) }, select });
    if (!task) throw noSuchTask(id);
    const neverPlaced = {
      decidedAt: task.createdAt.toISOString(),
      machine: null,
      accountChoice: null,
      waiting: null,
      candidates: [],
    };
    return (task.placement as Placement | null) ?? neverPlaced;
  }

  private async detail(id: string, caller: Caller): Promise<TaskDetail> {
    const where = { id, ...visibleTo(caller) };
    const row = await this.database.task.findFirst({ where, include: TASK_ROW.include, omit: { placement: true } });
    if (!row) throw noSuchTask(id);
    const { prompt, after } = row;
    const command = prompt === null ? row.command : null;
    const request = { ...(row.request as object), prompt: prompt ?? undefined, command: command ?? undefined, after };
    return { ...presentTask(asTaskRow(row)), prompt, command, request, continuedBy: [] };
  }
}

function filterOf({ status, machine, batch, lead, cursor }: TaskQuery): Prisma.TaskWhereInput {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) {
    throw invalidField('cursor', 'must be the nextCursor of an earlier page');
  }
  return {
    ...(status === 'unfinished'
      ? UNFINISHED
      : status === 'ended'
        ? { NOT: UNFINISHED }
        : status === 'unsuccessful'
          ? { status: { in: ['failed', 'lost'] } }
          : { status }),
    machineName: machine,
    batchId: batch,
    leadId: lead,
    sequence: cursor === undefined ? undefined : { lt: Number(cursor) },
  };
}
