import type { Rows } from '@leeway/database';
import type { Wake, WakeKind } from '@leeway/protocol';

export const WITH_NOTICE = { notice: { select: { kind: true, accountId: true, taskId: true } } } as const;

type WakeRow = Rows.Wake & { notice: Pick<Rows.Notice, keyof typeof WITH_NOTICE.notice.select> };

export function presentWake({ id, leadId, notice, text, createdAt, readAt }: WakeRow): Wake {
  return {
    id,
    leadId,
    kind: notice.kind as WakeKind,
    ...(notice.accountId !== null && { accountId: notice.accountId }),
    ...(notice.taskId !== null && { taskId: notice.taskId }),
    text,
    createdAt: createdAt.toISOString(),
    readAt: readAt?.toISOString() ?? null,
  };
}
