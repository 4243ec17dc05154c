import type { Attempt, Task } from '@leeway/protocol';
import { presentWorktree } from '../worktrees/worktree-view.js';
import { conditionOf } from './task-condition.js';
import { type AttemptRow, runsOf, type TaskRow } from './task-row.js';

export function presentTask(task: TaskRow): Task {
  return {
    id: task.id,
    batchId: task.batchId,
    sequence: task.sequence,
    parentId: task.parentId,
    lead: task.leadId === null ? null : { id: task.leadId, name: task.leadName ?? '' },
    title: task.title,
    status: task.status,
    condition: conditionOf(task),
    priority: task.priority,
    notBefore: task.notBefore?.toISOString() ?? null,
    continues: task.continuesId && task.continuesKind ? { taskId: task.continuesId, kind: task.continuesKind } : null,
    backlog: task.backlog,
    reason: task.reason,
    machine: task.machineName,
    cwd: task.cwd,
    after: task.after,
    estimate: task.estimate,
    waiting: task.waiting,
    accountChoice: task.accountChoice,
    exitCode: task.exitCode,
    result: task.result,
    deniedTools: task.deniedTools,
    ...presentWorktree(task),
    attempts: runsOf(task).map(presentAttempt),
    createdAt: task.createdAt.toISOString(),
    startedAt: task.startedAt?.toISOString() ?? null,
    endedAt: task.endedAt?.toISOString() ?? null,
    revision: task.revision,
  };
}

function presentAttempt(attempt: AttemptRow, index: number): Attempt {
  return {
    id: attempt.id,
    number: index + 1,
    machine: attempt.machineName,
    accountChoice: attempt.accountChoice,
    startedAt: attempt.startedAt?.toISOString() ?? null,
    endedAt: attempt.endedAt?.toISOString() ?? null,
    outcome: attempt.outcome,
    reason: attempt.reason,
    exitCode: attempt.exitCode,
    peak: attempt.peak,
    tokens: attempt.tokens,
    sessionId: attempt.sessionId,
    decidedBy: attempt.decidedBy,
  };
}
