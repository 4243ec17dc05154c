import type { Rows } from '@leeway/database';
import { type Continuation, narrowerPermission, type TaskRequest } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import type { NewTask, TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow, TaskSpec } from '../lifecycle/task-row.js';
import { Refusal } from '../platform/refusal.js';
import { draftOf } from './task-draft.js';
import { requestOf } from './task-queries.js';

export interface Continuing {
  earlier: TaskRow;
  kind: Continuation['kind'];
  request: TaskRequest;
  /** For a reply, and the retry of one. */
  session: TaskSpec['session'];
}

export function refuseIfUnfinished({ id, title, status, continuesKind }: TaskRow, verb: string): void {
  if (hasEnded(status)) return;
  const what = continuesKind ? `Its ${continuesKind}, ${id},` : `“${title}”`;
  throw new Refusal('task_unfinished', `${what} has not ended, so it cannot be ${verb} yet. Wait for it, or stop it.`);
}

/** What each task was submitted with, by its id. */
export async function requestsOf(
  { tx }: TaskChange,
  tasks: readonly TaskRow[],
): Promise<(task: TaskRow) => TaskRequest> {
  const rows = await tx.task.findMany({
    where: { id: { in: tasks.map(({ id }) => id) } },
    select: { id: true, request: true, prompt: true, command: true, after: true },
  });
  const requests = new Map(rows.map((row) => [row.id, requestOf(row)]));
  return ({ id }) => requests.get(id) ?? {};
}

/** It stays its lead's, and may do no more than the task that it continues, whichever `lead` asks. */
export function continuationDraft(
  change: TaskChange,
  { earlier, kind, request, session }: Continuing,
  lead: Rows.Lead | null,
): NewTask {
  const draft = draftOf(request, lead, change.machines);
  const { leadId, leadName, backlog, spec, worktreeId } = earlier;
  if (session) refuseIfInUse(change, worktreeId);
  return {
    ...draft,
    leadId,
    leadName,
    backlog,
    parentId: draft.parentId ?? change.tasks.unfinished([earlier.parentId ?? ''])[0]?.id ?? null,
    continuesId: earlier.id,
    continuesKind: kind,
    worktreeId: session ? worktreeId : draft.worktreeId,
    permission: narrowerPermission(draft.permission, earlier.permission),
    spec: {
      ...draft.spec,
      private: draft.spec.private || spec.private,
      parentCwd: spec.parentCwd ?? draft.spec.parentCwd,
      home: spec.home,
      ...(session && { session, features: ['reply'] }),
    },
  };
}

function refuseIfInUse({ tasks }: TaskChange, worktreeId: string | null): void {
  if (worktreeId === null) return;
  const rival = tasks.all().find((task) => task.worktreeId === worktreeId && !hasEnded(task.status));
  if (rival)
    throw new Refusal('task_unfinished', `${rival.id} still works on the same branch. Wait for it, or stop it.`);
}
