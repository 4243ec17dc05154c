import { type Database, Prisma } from '@leeway/database';
import { MINUTE_MS, type Wait } from '@leeway/protocol';
import { isVisible, type Period, within } from './period.js';

const { sql } = Prisma;

/** A shorter wait that is over is not worth the morning's time. */
const WORTH_TELLING_MS = MINUTE_MS;

/** The reason that most tasks had comes first. */
export function waitsIn(database: Database, period: Period): Promise<Wait[]> {
  return database.$queryRaw`
    WITH tasks AS (
      SELECT sequence, waiting, "waitedMs", coalesce("waitingSince", "createdAt") AS since FROM "Task" t
      WHERE (status IN ('queued', 'running') OR ${within(sql`"endHeardAt"`, period)}) AND ${isVisible(period)}
    ), spells AS (
      SELECT sequence, key AS reason, value::float8 AS ms, NULL AS words FROM tasks, jsonb_each_text("waitedMs")
      UNION ALL
      SELECT sequence, waiting->>'reason', greatest(0, extract(epoch FROM ${period.until}::timestamptz - since) * 1000),
        waiting->>'words'
      FROM tasks WHERE waiting->>'reason' IS NOT NULL
    ), waits AS (
      SELECT sequence, reason, sum(ms) AS ms, max(words) AS words FROM spells GROUP BY sequence, reason
    )
    SELECT reason, count(*)::int AS tasks, round(max(ms) / 1000)::int AS "longestSeconds",
      count(words)::int AS "stillWaiting", (array_agg(words ORDER BY words IS NULL, sequence))[1] AS words
    FROM waits WHERE ms >= ${WORTH_TELLING_MS} OR words IS NOT NULL
    GROUP BY reason ORDER BY tasks DESC, reason`;
}
