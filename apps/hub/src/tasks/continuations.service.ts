import {
  type Continuation,
  narrowerPermission,
  type ReplyRequest,
  type Retry,
  type Task,
  type TaskRequest,
} from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/excerpt';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { skipReason } from '../lifecycle/effects.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { NewTask, TaskChange } from '../lifecycle/task-change.js';
import { runsOf, type TaskRow, type TaskSpec } from '../lifecycle/task-row.js';
import { isCarried } from '../placement/whereabouts.js';
import { Refusal } from '../platform/refusal.js';
import { admit, joinLine } from './admission.js';
import { leadOf } from './lead-of.js';
import { findOwn, visibleTo } from './own-task.js';
import { draftOf } from './task-draft.js';
import { requestOf } from './task-queries.js';

/** Of the earlier prompt, and of its answer, for a reply that has to start a fresh session. */
const RECALLED_CHARACTERS = 4000;

/** Retries and replies. Each is a new task, and the one that it continues keeps its record. */
@Injectable()
export class Continuations {
  constructor(private readonly lifecycle: Lifecycle) {}

  retry(id: string, caller: Caller, remember: Remember<Retry>): Promise<Retry> {
    return this.lifecycle.change(async (change) => {
      const earlier = await latestRetryOf(change, await findOwn(change, id, caller));
      refuseIfUnfinished(earlier, 'retried');
      const after = await standInsFor(change, earlier.after);
      const blocker = after.find(skipReason);
      if (blocker)
        throw new Refusal('cannot_run', `${skipReason(blocker) ?? ''}. Retry that one: leeway retry ${blocker.id}`);

      const retries = [await joinAgain(change, earlier, after, caller)];
      retries.push(...(await bringBack(change, earlier, caller)));
      await admit(change, retries);
      const [task, ...broughtBack] = (await change.present(retries)) as [Task, ...Task[]];
      return remember(change.tx, { ...task, broughtBack });
    });
  }

  reply(id: string, { prompt, priority }: ReplyRequest, caller: Caller, remember: Remember<Task>): Promise<Task> {
    return this.lifecycle.change(async (change) => {
      const earlier = await lastInThread(change, await findOwn(change, id, caller));
      refuseIfUnfinished(earlier, 'replied to');
      const { title, after, notBefore, touches, estimate, ...asked } = await askedBy(change, earlier);
      const session = sessionOf(earlier, asked);
      const request = { ...asked, prompt, priority, harness: session.harness };
      const draft = await draftAfter(change, earlier, 'reply', request, caller);
      const task = await joinLine(change, inSession(change, draft, earlier, session));
      await admit(change, [task]);
      return remember(change.tx, (await change.present([task]))[0] as Task);
    });
  }
}

function refuseIfUnfinished({ id, title, status, continuesKind }: TaskRow, verb: string): void {
  if (hasEnded(status)) return;
  const what = continuesKind ? `Its ${continuesKind}, ${id},` : `“${title}”`;
  throw new Refusal('task_unfinished', `${what} has not ended, so it cannot be ${verb} yet. Wait for it, or stop it.`);
}

async function askedBy({ tx }: TaskChange, { id }: TaskRow): Promise<TaskRequest> {
  const select = { request: true, prompt: true, command: true, after: true };
  return requestOf(await tx.task.findUniqueOrThrow({ where: { id }, select }));
}

/** It stays its lead's, and may do no more than the task that it continues, whoever asks. */
async function draftAfter(
  change: TaskChange,
  earlier: TaskRow,
  kind: Continuation['kind'],
  request: TaskRequest,
  caller: Caller,
): Promise<NewTask> {
  const lead = await leadOf(change, caller);
  const draft = draftOf(request, lead, change.machines);
  const { leadId, leadName, backlog, spec } = earlier;
  return {
    ...draft,
    leadId,
    leadName,
    backlog,
    parentId: draft.parentId ?? change.tasks.unfinished([earlier.parentId ?? ''])[0]?.id ?? null,
    continuesId: earlier.id,
    continuesKind: kind,
    permission: narrowerPermission(draft.permission, earlier.permission),
    spec: {
      ...draft.spec,
      private: draft.spec.private || spec.private,
      parentCwd: spec.parentCwd ?? draft.spec.parentCwd,
      home: spec.home,
    },
  };
}

async function joinAgain(change: TaskChange, earlier: TaskRow, after: TaskRow[], caller: Caller): Promise<TaskRow> {
  const draft = await draftAfter(change, earlier, 'retry', await askedBy(change, earlier), caller);
  const { session } = earlier.spec;
  const again = session ? inSession(change, draft, earlier, session) : draft;
  const task = await joinLine(change, { ...again, after: after.map(({ id }) => id) });
  await change.write();
  return task;
}

async function latestRetryOf(change: TaskChange, task: TaskRow): Promise<TaskRow> {
  const retry = (await change.load({ continuesId: task.id, continuesKind: 'retry' })).at(-1);
  return retry ? latestRetryOf(change, retry) : task;
}

/** Each prerequisite, or the retry of one that did not succeed. One that has passed its retention is left out. */
async function standInsFor(change: TaskChange, ids: string[]): Promise<TaskRow[]> {
  const standIns: TaskRow[] = [];
  for (const task of await change.load({ id: { in: ids } })) {
    standIns.push(task.status === 'done' ? task : await latestRetryOf(change, task));
  }
  return standIns;
}

/** What was skipped behind a task, and now waits for nothing that failed. Oldest first is also prerequisites first. */
async function bringBack(change: TaskChange, retried: TaskRow, caller: Caller): Promise<TaskRow[]> {
  const origins = await originsOf(change, retried);
  const chainIds = origins.flatMap(({ chainId }) => chainId ?? []);
  const behind = new Set(origins.map(({ id }) => id));
  const retries: TaskRow[] = [];
  for (const task of await change.load({ chainId: { in: chainIds }, status: 'skipped', ...visibleTo(caller) })) {
    if (!task.after.some((id) => behind.has(id))) continue;
    behind.add(task.id);
    if ((await latestRetryOf(change, task)).id !== task.id) continue;
    const after = await standInsFor(change, task.after);
    if (!after.some(skipReason)) retries.push(await joinAgain(change, task, after, caller));
  }
  return retries;
}

/** A task, and those that it is a retry of. */
async function originsOf(change: TaskChange, task: TaskRow): Promise<TaskRow[]> {
  const earlier = task.continuesKind === 'retry' ? await change.find(task.continuesId ?? '') : undefined;
  return earlier ? [task, ...(await originsOf(change, earlier))] : [task];
}

/** A session has one end, so a reply to any task in it follows the last. */
async function lastInThread(change: TaskChange, task: TaskRow): Promise<TaskRow> {
  const next = (await change.load({ continuesId: task.id })).findLast(({ spec }) => spec.session);
  return next ? lastInThread(change, next) : task;
}

function sessionOf(task: TaskRow, { prompt = '' }: Pick<TaskRequest, 'prompt'>): NonNullable<TaskSpec['session']> {
  const { id, title, spec, result, reason } = task;
  if (spec.kind !== 'harness') {
    throw new Refusal(
      'cannot_run',
      `“${title}” did not run on a harness, so it has no session. To run it again: leeway retry ${id}`,
    );
  }
  const runs = runsOf(task);
  const last = runs.findLast(({ sessionId }) => sessionId !== null) ?? (spec.session ? undefined : runs.at(-1));
  if (!last?.accountChoice) {
    if (spec.session) return spec.session;
    throw new Refusal('cannot_run', `“${title}” never ran, so it has no session. To run it: leeway retry ${id}`);
  }
  const told = [
    spec.session && excerpt(spec.session.progress, 0, 2 * RECALLED_CHARACTERS),
    `It was asked:\n${excerpt(prompt, 0, RECALLED_CHARACTERS)}`,
    `It answered:\n${excerpt(result ?? reason ?? '', -RECALLED_CHARACTERS)}`,
  ];
  const { harness, profileLabel } = last.accountChoice;
  const { id: attemptId, machineId, sessionId } = last;
  return {
    isReply: true,
    attemptId,
    machineId,
    carried: isCarried(task),
    harness,
    profileLabel,
    sessionId,
    progress: told.filter(Boolean).join('\n\n'),
  };
}

/** A reply also works in the same worktree, which takes one task at a time. */
function inSession(change: TaskChange, draft: NewTask, { worktreeId }: TaskRow, session: TaskSpec['session']): NewTask {
  const rival = change.tasks
    .all()
    .find((task) => worktreeId !== null && task.worktreeId === worktreeId && !hasEnded(task.status));
  if (rival)
    throw new Refusal('task_unfinished', `${rival.id} still works on the same branch. Wait for it, or stop it.`);
  return { ...draft, worktreeId, spec: { ...draft.spec, session, features: ['reply'] } };
}
