import { Prisma } from '@leeway/database';

/** What a digest covers: after `since`, up to and with `until`, and for a lead only its own tasks. */
export interface Period {
  since: Date;
  until: Date;
  leadId: string | null;
}

export function within(column: Prisma.Sql, { since, until }: Period): Prisma.Sql {
  return Prisma.sql`(${column} > ${since} AND ${column} <= ${until})`;
}

/** For a query in which the task is `t`. */
export function isVisible({ leadId }: Period): Prisma.Sql {
  return leadId === null ? Prisma.sql`true` : Prisma.sql`t."leadId" = ${leadId}`;
}
