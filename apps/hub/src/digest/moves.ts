import { type Database, Prisma } from '@leeway/database';
import { LIMITS, type Move } from '@leeway/protocol';
import { isVisible, type Period, within } from './period.js';

const { sql } = Prisma;

type MoveRow = Omit<Move, 'at'> & { at: Date; moveCount: number };

/** The latest attempts that began on another account or machine than the one before them, and the count of them all. */
export async function movesIn(database: Database, period: Period): Promise<{ moves: Move[]; moveCount: number }> {
  const rows = await database.$queryRaw<MoveRow[]>`
    WITH runs AS (
      SELECT a.*, jsonb_build_object('machine', a."machineName", 'account', account.name) AS place
      FROM "Attempt" a LEFT JOIN "Account" account ON account.id = a."accountChoice"->>'accountId'
      WHERE a."startedAt" IS NOT NULL AND a."taskId" IN (
        SELECT "taskId" FROM "Attempt" WHERE ${within(sql`"startedAt"`, period)})
    ), steps AS (
      SELECT "taskId", "startedAt" AS at, lag(place) OVER task AS "from", place AS "to",
        lag(outcome) OVER task AS outcome, lag(reason) OVER task AS reason
      FROM runs WINDOW task AS (PARTITION BY "taskId" ORDER BY sequence)
    ), moves AS (
      SELECT steps.*, t.title FROM steps JOIN "Task" t ON t.id = steps."taskId"
      WHERE "from" <> "to" AND ${within(sql`at`, period)} AND ${isVisible(period)}
    )
    SELECT *, (SELECT count(*)::int FROM moves) AS "moveCount"
    FROM moves ORDER BY at DESC, "taskId" LIMIT ${LIMITS.digestRows}`;
  const { moveCount = 0 } = rows[0] ?? {};
  const moves = rows.map(({ moveCount, at, ...move }) => ({ ...move, at: at.toISOString() }));
  return { moves, moveCount };
}
