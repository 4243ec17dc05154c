import { type Database, Prisma } from '@leeway/database';
import type { Digest } from '@leeway/protocol';
import { isVisible, type Period, within } from './period.js';

const { sql } = Prisma;

/** A reply's changes include those that it follows, so each worktree counts once, as it was last left. */
export async function changedIn(database: Database, period: Period): Promise<Digest['changed']> {
  const total = (field: string): Prisma.Sql => sql`coalesce(sum((changes->>${field})::float8), 0)`;
  const [changed] = await database.$queryRaw<[Digest['changed']]>`
    SELECT count(*)::int AS worktrees, ${total('fileCount')} AS "fileCount", ${total('added')} AS added,
      ${total('removed')} AS removed
    FROM (
      SELECT DISTINCT ON (t."worktreeId") a.worktree->'changes' AS changes
      FROM "Task" t JOIN "Attempt" a ON a."taskId" = t.id
      WHERE ${within(sql`t."endHeardAt"`, period)} AND ${isVisible(period)} AND jsonb_typeof(a.worktree) = 'object'
      ORDER BY t."worktreeId", a.sequence DESC
    ) latest WHERE jsonb_typeof(changes) = 'object'`;
  return changed;
}
