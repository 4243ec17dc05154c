import { accountNameOf, type Assignment, type HandOn, type Work } from '@leeway/protocol';
import { type AttemptRow, runsOf, type TaskRow } from '../lifecycle/task-row.js';

export type TaskWithWork = TaskRow & { prompt: string | null; command: string[] };

export function assignmentOf(
  task: TaskWithWork,
  attempt: AttemptRow,
  after: Assignment['after'],
  nowMs: number,
): Assignment {
  const { spec } = task;
  return {
    attemptId: attempt.id,
    taskId: task.id,
    batchId: task.batchId,
    parentTaskId: task.parentId,
    priority: task.priority,
    sequence: task.sequence,
    waitedMs: Math.max(0, nowMs - task.createdAt.getTime()),
    title: task.title,
    lead: task.leadId === null ? null : { id: task.leadId, private: spec.private },
    private: spec.private,
    // The machine's own checkout may be on a commit that lacks the subfolder.
    cwd: spec.subfolder ? attempt.cwd.slice(0, -spec.subfolder.length - 1) : attempt.cwd,
    work: workOf(task, attempt),
    estimate: task.estimate,
    after,
    worktree: spec.worktree ?? false,
    timeoutSeconds: spec.timeoutSeconds ?? null,
    memoryLimitMiB: spec.memoryLimitMiB ?? null,
    handOn: handOnOf(task, attempt),
  };
}

function workOf({ spec, prompt, command, permission }: TaskWithWork, { accountChoice }: AttemptRow): Work {
  if (prompt === null) return { kind: 'command', command };
  if (!accountChoice) return { kind: 'endpoint', endpoint: spec.endpoint ?? '', model: spec.model ?? null, prompt };
  const { harness, accountId, profileLabel, model } = accountChoice;
  return {
    kind: 'harness',
    harness,
    accountId,
    accountLabel: accountNameOf(accountChoice),
    profileLabel,
    model,
    prompt,
    permission,
  };
}

function handOnOf(task: TaskRow, next: AttemptRow): HandOn | null {
  const earlier = runsOf(task).filter(({ id }) => id !== next.id);
  const repliesTo = task.spec.session;
  const ownProgress = earlier.findLast(({ progress }) => progress)?.progress;
  const progress = [repliesTo?.progress, ownProgress].filter(Boolean).join('\n\n');
  // A run that was turned away at once has no session, and the one before it is still the one to continue.
  const last = earlier.findLast(({ sessionId, outcome }) => sessionId !== null || outcome === 'failed');
  if (!last && repliesTo) {
    const { machineId, sessionId, carried, ...session } = repliesTo;
    return { ...session, progress, sessionId: machineId === next.machineId ? sessionId : null };
  }
  const { id, accountChoice, machineId, outcome, sessionId } = last ?? earlier.at(-1) ?? next;
  if (id === next.id || !accountChoice) return null;
  return {
    ...(repliesTo && outcome === 'failed' && !ownProgress && { isReply: true }),
    attemptId: id,
    harness: accountChoice.harness,
    profileLabel: accountChoice.profileLabel,
    sessionId: machineId === next.machineId && outcome !== 'failed' ? sessionId : null,
    progress,
  };
}
