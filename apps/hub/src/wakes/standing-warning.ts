import type { Database, Prisma, Rows } from '@leeway/database';

/** A warning that has not been lifted, and the leads that have heard it. */
export interface StandingWarning extends Pick<Rows.Notice, 'id' | 'key' | 'standsFor' | 'accountId' | 'windowId'> {
  leadIds: ReadonlySet<string>;
}

export async function standingWhere(database: Database, where: Prisma.NoticeWhereInput): Promise<StandingWarning[]> {
  const notices = await database.notice.findMany({ where, include: { wakes: { select: { leadId: true } } } });
  return notices.map(({ wakes, ...notice }) => ({ ...notice, leadIds: new Set(wakes.map(({ leadId }) => leadId)) }));
}

/** Null stands for the owner's webhooks, which hear of a new warning even when no lead does. */
export function yetToHear(warning: StandingWarning | undefined, audience: readonly string[]): (string | null)[] {
  return warning ? audience.filter((leadId) => !warning.leadIds.has(leadId)) : [null, ...audience];
}
