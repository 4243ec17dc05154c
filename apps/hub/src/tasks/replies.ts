import type { ReplyRequest, TaskRequest } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import type { Caller } from '../access/caller.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import { runsOf, type TaskRow, type TaskSpec } from '../lifecycle/task-row.js';
import { isCarried } from '../placement/whereabouts.js';
import { Refusal } from '../platform/refusal.js';
import { joinLine } from './admission.js';
import { continuationDraft, refuseIfUnfinished, requestsOf } from './continuation-draft.js';
import { leadOf } from './lead-of.js';

/** Of the earlier prompt, and of its answer, for a reply that has to start a fresh session. */
const RECALLED_CHARACTERS = 4000;

/** Puts the next turn of a task's session in the line. */
export async function joinReply(
  change: TaskChange,
  task: TaskRow,
  reply: ReplyRequest,
  caller: Caller,
): Promise<TaskRow> {
  const earlier = await lastInThread(change, task);
  refuseIfUnfinished(earlier, 'replied to');
  const { title, after, notBefore, touches, estimate, priority, ...asked } = (await requestsOf(change, [earlier]))(
    earlier,
  );
  const session = sessionOf(earlier, asked);
  const request = { ...asked, ...reply, harness: session.harness };
  const lead = await leadOf(change, caller);
  return joinLine(change, continuationDraft(change, { earlier, kind: 'reply', request, session }, lead));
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
