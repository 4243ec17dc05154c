import type { Prisma, Rows } from '@leeway/database';
import type * as Api from '@leeway/protocol';
import type { Requirements } from '../placement/need.js';

/** What was asked for, less what has a column of its own. */
export interface TaskSpec
  extends
    Requirements,
    Pick<
      Api.TaskRequest,
      | 'model'
      | 'account'
      | 'role'
      | 'worktree'
      | 'base'
      | 'subfolder'
      | 'timeoutSeconds'
      | 'memoryLimitMiB'
      | 'repeatable'
    > {
  private: boolean;
  /** Its lead's own machine. */
  home?: string;
}

type Narrowed<Row, Narrow> = Omit<Row, keyof Narrow> & Narrow;

export type AttemptRow = Narrowed<
  Rows.Attempt,
  {
    state: 'offered' | 'queued' | 'running' | 'ended';
    wanted: 'run' | 'withdraw' | 'stop';
    outcome: Api.OutcomeKind | null;
    accountChoice: Api.AccountChoice | null;
    peak: Api.Cost | null;
    worktree: Api.WorktreeReport | null;
    tokens: Api.TokenUse | null;
    waiting: Api.Waiting | null;
  }
>;

export type TaskRow = Narrowed<
  Omit<Rows.Task, keyof typeof TASK_ROW.omit>,
  {
    status: Api.TaskStatus;
    spec: TaskSpec;
    permission: Api.Permission;
    estimate: Api.Estimate;
    waiting: Api.Waiting | null;
    accountChoice: Api.AccountChoice | null;
    /** Oldest first. */
    attempts: AttemptRow[];
  }
>;

/** Prisma's arguments for a `TaskRow`. The large columns are read only by those who need them. */
export const TASK_ROW = {
  omit: { prompt: true, command: true, placement: true, request: true },
  include: { attempts: { orderBy: { sequence: 'asc' } } },
} as const satisfies Prisma.TaskFindManyArgs;

export const UNFINISHED = { status: { in: ['queued', 'running'] } } satisfies Prisma.TaskWhereInput;
export const OPEN = { state: { in: ['offered', 'queued', 'running'] } } satisfies Prisma.AttemptWhereInput;

/** Only this module writes these rows, so their JSON has the shapes it gave them. */
export function asTaskRow(row: Prisma.TaskGetPayload<typeof TASK_ROW>): TaskRow {
  return row as unknown as TaskRow;
}

export function currentAttempt({ attempts, attemptId }: TaskRow): AttemptRow | undefined {
  return attempts.find(({ id }) => id === attemptId);
}

/** The attempts that ran, or may have. An offer that was taken back is not one. */
export function runsOf({ attempts }: TaskRow): AttemptRow[] {
  return attempts.filter(
    ({ startedAt, outcome }) => startedAt !== null || (outcome !== null && !NEVER_RAN.has(outcome)),
  );
}

const NEVER_RAN = new Set<Api.OutcomeKind>(['withdrawn', 'skipped', 'refused', 'stopped']);
