import type { Database } from '@leeway/database';
import type { Wait } from '@leeway/protocol';
import { isVisible, type Period } from './period.js';

/** The reason that most tasks had comes first. */
export function waitsIn(database: Database, period: Period): Promise<Wait[]> {
  return database.$queryRaw`
    SELECT t.waiting->>'reason' AS reason, count(*)::int AS tasks, 0 AS "longestSeconds", count(*)::int AS "stillWaiting",
      (array_agg(t.waiting->>'words' ORDER BY t.sequence))[1] AS words
    FROM "Task" t WHERE t.status = 'queued' AND jsonb_typeof(t.waiting) = 'object' AND ${isVisible(period)}
    GROUP BY 1 ORDER BY tasks DESC, reason`;
}
