import { Prisma } from '@leeway/database';
import { type TaskFilter, type TaskStatus, taskStatusSchema } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import type { Caller } from '../access/caller.js';

const { sql, join } = Prisma;

const STATUS_GROUPS: Partial<Record<NonNullable<TaskFilter['status']>, TaskStatus[]>> = {
  unfinished: ['queued', 'running'],
  ended: taskStatusSchema.options.filter(hasEnded),
  unsuccessful: ['failed', 'lost'],
};

const SEARCHED = sql`lower(concat_ws(' ', id, title, reason, waiting->>'words', "machineName", "leadName", backlog,
  "accountChoice"->>'account', "accountChoice"->>'accountName'))`;
const IS_CONTINUED = sql`EXISTS (SELECT FROM public."Task" later WHERE later."continuesId" = task.id)`;

/** `FROM … WHERE …` for the tasks that match, among those that the caller may see. */
export function matching(filter: TaskFilter, { leadId }: Caller): Prisma.Sql {
  const { status, machine, batch, lead, backlog, priority, search = '', continued } = filter;
  const conditions = [
    sql`true`,
    leadId && sql`"leadId" = ${leadId}`,
    lead && sql`"leadId" = ${lead}`,
    status && sql`status = ANY(${STATUS_GROUPS[status] ?? [status]}::text[]::public."TaskStatus"[])`,
    machine && sql`"machineName" = ${machine}`,
    batch && sql`"batchId" = ${batch}`,
    backlog && sql`backlog = ${backlog}`,
    priority && sql`priority::text = ${priority}`,
    continued !== undefined && (continued ? IS_CONTINUED : sql`NOT ${IS_CONTINUED}`),
    ...search.split(/\s+/).map((word) => word && sql`strpos(${SEARCHED}, lower(${word})) > 0`),
  ];
  return sql`FROM public."Task" task WHERE ${join(conditions.filter(Boolean), ' AND ')}`;
}
