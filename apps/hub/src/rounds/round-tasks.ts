import { Database, type Prisma } from '@leeway/database';
import type { Round, RoundTask, Task } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { asTaskRow, currentAttempt, TASK_ROW } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { queuedInOrder } from '../line/expected-starts.js';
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
    const endedAt = { gt: span.since ?? undefined, lte: span.until };
    const finished = await this.group({ status: 'done', endedAt }, leadId);
    const failed = await this.group({ status: { in: ['failed', 'lost'] }, endedAt }, leadId);
    const stopped = await this.group({ status: 'stopped', endedAt }, leadId);
    const skipped = await this.group({ status: 'skipped', endedAt }, leadId);
    const handedOn = await this.group({ status: { not: 'failed' }, id: { in: await this.handedOnIn(span) } }, leadId);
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

  /** Those that went to another account after a limit. One that waits out the limit was not handed on. */
  private async handedOnIn({ since, until }: Span): Promise<string[]> {
    const rows = await this.database.$queryRaw<{ taskId: string }[]>`
      SELECT DISTINCT cut."taskId" FROM public."Attempt" cut
      JOIN LATERAL (
        SELECT * FROM public."Attempt" WHERE "taskId" = cut."taskId" AND sequence > cut.sequence ORDER BY sequence LIMIT 1
      ) next ON next."accountChoice"->>'accountId' <> cut."accountChoice"->>'accountId'
      WHERE cut.outcome = 'limit' AND next."offeredAt" > ${since ?? new Date(0)} AND next."offeredAt" <= ${until}`;
    return rows.map(({ taskId }) => taskId);
  }
}
