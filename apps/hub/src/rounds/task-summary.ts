import type { Database, Prisma } from '@leeway/database';
import type { Round, RoundTask, TaskStatus, Waiting } from '@leeway/protocol';

const TASKS_SHOWN = 50;

export type TaskSummary = Pick<Round, 'waiting' | 'finished' | 'failed' | 'handedOn' | 'totals'>;

export interface Span {
  since: Date | null;
  until: Date;
}

/** What waits now, and what ended in the span. With a `leadId`, only that lead's tasks are listed, but all are counted. */
export async function summariseTasks(
  database: Database,
  { since, until }: Span,
  leadId: string | null,
): Promise<TaskSummary> {
  const endedAt = { gt: since ?? undefined, lte: until };
  const group = async (
    where: Prisma.TaskWhereInput,
    order: Prisma.SortOrder,
  ): Promise<{ tasks: Round['waiting']; total: number }> => {
    const rows = await database.task.findMany({
      where: { ...where, leadId: leadId ?? undefined },
      orderBy: { sequence: order },
      take: TASKS_SHOWN,
      select: { id: true, title: true, status: true, machineName: true, reason: true, waiting: true },
    });
    const tasks = rows.map(({ machineName, status, waiting, ...task }) => ({
      ...task,
      status: status as TaskStatus,
      machine: machineName,
      waiting: waiting as Waiting | null,
    }));
    const isWhole = leadId === null && rows.length < TASKS_SHOWN;
    return { tasks, total: isWhole ? rows.length : await database.task.count({ where }) };
  };
  const brief = ({ waiting, ...task }: Round['waiting'][number]): RoundTask => task;

  const waiting = await group({ status: 'queued' }, 'asc');
  const finished = await group({ status: 'done', endedAt }, 'desc');
  const failed = await group({ status: { in: ['failed', 'lost', 'skipped'] }, endedAt }, 'desc');
  const handedOn = await group(
    { status: { not: 'failed' }, attempts: { some: { outcome: 'limit', endedAt } } },
    'desc',
  );
  const running = await database.task.count({ where: { status: 'running' } });
  return {
    waiting: waiting.tasks,
    finished: finished.tasks.map(brief),
    failed: failed.tasks.map(brief),
    handedOn: handedOn.tasks.map(brief),
    totals: {
      running,
      waiting: waiting.total,
      finished: finished.total,
      failed: failed.total,
      handedOn: handedOn.total,
    },
  };
}
