import type { Database, Prisma } from '@leeway/database';

/** The tasks that went to another account after a limit, and have not failed. One that waits out the limit did not. */
export async function handedOnIn(
  database: Database,
  { since, until }: { since: Date | null; until: Date },
): Promise<Prisma.TaskWhereInput> {
  const rows = await database.$queryRaw<{ taskId: string }[]>`
    SELECT DISTINCT cut."taskId" FROM public."Attempt" cut
    JOIN LATERAL (
      SELECT * FROM public."Attempt" WHERE "taskId" = cut."taskId" AND sequence > cut.sequence ORDER BY sequence LIMIT 1
    ) next ON next."accountChoice"->>'accountId' <> cut."accountChoice"->>'accountId'
    WHERE cut.outcome = 'limit' AND next."offeredAt" > ${since ?? new Date(0)} AND next."offeredAt" <= ${until}`;
  return { status: { not: 'failed' }, id: { in: rows.map(({ taskId }) => taskId) } };
}
