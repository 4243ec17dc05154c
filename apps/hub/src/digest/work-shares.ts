import { type Database, Prisma } from '@leeway/database';
import type { WorkShare } from '@leeway/protocol';
import { isVisible, type Period, within } from './period.js';

const { sql } = Prisma;

/** Each gives a share's id and name, from the task `t` and its attempt `a`. */
const GROUPINGS = {
  lead: { id: sql`t."leadId"`, name: sql`coalesce(t."leadName", 'The owner')` },
  project: {
    id: sql`coalesce(t.spec->>'project', t.spec->>'cwd')`,
    name: sql`coalesce(t.spec->>'project', t.spec->>'cwd')`,
  },
  account: { id: sql`account.id`, name: sql`account.name` },
};

/** Tokens count when their attempt ends. A task's ending counts for the account of its last attempt. Most tokens first. */
export function workBy(database: Database, grouping: keyof typeof GROUPINGS, period: Period): Promise<WorkShare[]> {
  const { id, name } = GROUPINGS[grouping];
  const tokens = (kind: string): Prisma.Sql => sql`coalesce(sum((tokens->>${kind})::float8), 0)`;
  return database.$queryRaw`
    WITH runs AS (
      SELECT * FROM "Attempt" WHERE "startedAt" IS NOT NULL AND ${within(sql`"endedAt"`, period)}
    ), work AS (
      SELECT ${id} AS id, ${name} AS name, t.id AS task, a.tokens,
        a.id IS NOT NULL AND a.tokens IS NULL AND t.prompt IS NOT NULL AS unreported,
        CASE WHEN ${within(sql`t."endHeardAt"`, period)} AND a.sequence IS NOT DISTINCT FROM max(a.sequence) OVER (PARTITION BY t.id)
          THEN t.status END AS ending
      FROM "Task" t
      LEFT JOIN runs a ON a."taskId" = t.id
      LEFT JOIN "Account" account ON account.id = a."accountChoice"->>'accountId'
      WHERE ${isVisible(period)} AND t.id IN (
        SELECT id FROM "Task" WHERE ${within(sql`"endHeardAt"`, period)} UNION SELECT "taskId" FROM runs)
    )
    SELECT id, name, count(DISTINCT task)::int AS tasks,
      count(*) FILTER (WHERE ending = 'done')::int AS done,
      count(*) FILTER (WHERE ending IN ('failed', 'lost'))::int AS failed,
      json_build_object('input', ${tokens('input')}, 'cachedInput', ${tokens('cachedInput')}, 'output', ${tokens('output')}) AS tokens,
      count(*) FILTER (WHERE unreported)::int AS unreported
    FROM work WHERE name IS NOT NULL GROUP BY id, name
    ORDER BY ${tokens('input')} + ${tokens('output')} DESC, tasks DESC, name`;
}
