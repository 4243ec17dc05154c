import { LIMITS, type Outcome, storable, taskOutlineSchema } from '@leeway/protocol';
import { sentence } from '../platform/sentence.js';
import type { Ended, Queued, Running } from './entry.js';

/** What is kept of an attempt once it has ended. */
export function ended(entry: Queued | Running, outcome: Outcome, endedAtMs: number): Ended {
  const { taskId, estimate, work } = entry.assignment;
  return {
    ...endedUnknown(entry.attemptId, outcome, endedAtMs),
    taskId,
    outline: taskOutlineSchema.safeParse(entry.assignment).data,
    estimate,
    ...(work.kind === 'harness' && { accountId: work.accountId }),
    ...(entry.state === 'running' && { startedAtMs: entry.startedAtMs, folder: entry.folder }),
  };
}

/** The end of an attempt that this machine knows only by its id. */
export function endedUnknown(attemptId: string, outcome: Outcome, endedAtMs: number): Ended {
  const { reason, result } = outcome;
  return {
    state: 'ended',
    attemptId,
    startedAtMs: null,
    endedAtMs,
    outcome: {
      ...outcome,
      ...(reason && { reason: sentence(reason) }),
      ...(result && { result: storable(result, LIMITS.resultCharacters) }),
    },
  };
}
