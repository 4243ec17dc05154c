import { Database, type Prisma } from '@leeway/database';
import type { Round, RoundTask, Task } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { asTaskRow, currentAttempt, TASK_ROW } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { queuedInOrder } from '../line/expected-starts.js';
import { handedOnIn } from '../tasks/hand-ons.js';
import { TaskQueries } from '../tasks/task-queries.js';

const TASKS_SHOWN = 50;

export type TasksInRound = Pick<
  Round,
  'waiting' | 'finished' | 'failed' | 'stopped' | 'skipped' | 'handedOn' | 'totals'
>;

export interface Span {
  since: Date | null;
  until: Date;
}

function brief({ id, title, status, condition, machine, reason }: Task): RoundTask {
  return { id, title, status, condition, machine, reason };
}

@Injectable()
export class RoundTasks {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly queries: TaskQueries,
  ) {}

  /** What waits now, and what ended in the span. With a `leadId`, only that lead's tasks are listed, but all are counted. */
  async in(span: Span, leadId: string | null): Promise<TasksInRound> {
    // A machine that was cut off may tell of an end long after the round that it fell in.
    const endHeardAt = { gt: span.since ?? undefined, lte: span.until };
    const finished = await this.group({ status: 'done', endHeardAt }, leadId);
    const failed = await this.group({ status: { in: ['failed', 'lost'] }, endHeardAt }, leadId);
    const stopped = await this.group({ status: 'stopped', endHeardAt }, leadId);
    const skipped = await this.group({ status: 'skipped', endHeardAt }, leadId);
    const handedOn = await this.group(await handedOnIn(this.database, span), leadId);
    const { queued, unfinished, unheard } = await this.lifecycle.read((tasks) => ({
      queued: queuedInOrder({ tasks }),
      unheard: tasks.all().filter((task) => task.status === 'running' && currentAttempt(task)?.unheardSince).length,
      ...tasks.count,
    }));
    const waiting = await this.queries.present(
      queued.filter((task) => leadId === null || task.leadId === leadId).slice(0, TASKS_SHOWN),
    );
    return {
      waiting: waiting.map((task) => ({ ...brief(task), waiting: task.waiting })),
      finished: finished.tasks,
      failed: failed.tasks,
      stopped: stopped.tasks,
      skipped: skipped.tasks,
      handedOn: handedOn.tasks,
      totals: {
        running: unfinished - queued.length,
        unheard,
        waiting: queued.length,
        finished: finished.total,
        failed: failed.total,
        stopped: stopped.total,
        skipped: skipped.total,
        handedOn: handedOn.total,
      },
    };
  }

  private async group(
    where: Prisma.TaskWhereInput,
    leadId: string | null,
  ): Promise<{ tasks: RoundTask[]; total: number }> {
    const rows = await this.database.task.findMany({
      ...TASK_ROW,
      where: { ...where, leadId: leadId ?? undefined },
      orderBy: { sequence: 'desc' },
      take: TASKS_SHOWN,
    });
    const isWhole = leadId === null && rows.length < TASKS_SHOWN;
    const total = isWhole ? rows.length : await this.database.task.count({ where });
    return { tasks: rows.map((row) => brief(presentTask(asTaskRow(row)))), total };
  }
}
