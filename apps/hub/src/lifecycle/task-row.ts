import type { Prisma, Rows } from '@leeway/database';
import type * as Api from '@leeway/protocol';
import type { Requirements } from '../placement/need.js';

/** What the hub made of a request, less what has a column of its own. */
export interface TaskSpec
  extends
    Requirements,
    Pick<
      Api.TaskRequest,
      'model' | 'account' | 'role' | 'worktree' | 'base' | 'timeoutSeconds' | 'memoryLimitMiB' | 'repeatable'
    > {
  private: boolean;
  /** The folder that its parent was given, whose fences hold for it too. */
  parentCwd?: string;
  /** It was unfinished in a backup that has been restored, and may have run since. */
  restored?: true;
  /** Its lead's own machine. */
  home?: string;
  /** For a reply: the session that it continues, and the machine that has its transcript. */
  session?: Api.HandOn & {
    machineId: string;
    /** The hub has all that was done in its worktree. */
    carried?: boolean;
  };
}

/** Prisma's arguments for a `TaskRow`. The large columns are read only by those who need them. */
export const TASK_ROW = {
  omit: { prompt: true, command: true, request: true, placement: true, changedAt: true },
  include: { attempts: { orderBy: { sequence: 'asc' }, omit: { sequence: true, placement: true, logBytes: true } } },
} as const satisfies Prisma.TaskFindManyArgs;

type Typed<Row, Columns> = Readonly<Omit<Row, keyof Columns> & Columns>;

export type AttemptRow = Typed<
  Omit<Rows.Attempt, keyof typeof TASK_ROW.include.attempts.omit>,
  {
    outcome: Api.OutcomeKind | null;
    accountChoice: Api.AccountChoice | null;
    peak: Api.Cost | null;
    worktree: Api.WorktreeReport | null;
    tokens: Api.TokenUse | null;
    waiting: Api.Waiting | null;
  }
>;

export type TaskRow = Typed<
  Omit<Rows.Task, keyof typeof TASK_ROW.omit>,
  {
    spec: TaskSpec;
    permission: Api.Permission;
    estimate: Api.Estimate;
    waitedMs: Partial<Record<Api.WaitingReason, number>>;
    waiting: Api.Waiting | null;
    accountChoice: Api.AccountChoice | null;
    /** Oldest first. */
    attempts: AttemptRow[];
  }
>;

export const UNFINISHED = { status: { in: ['queued', 'running'] } } satisfies Prisma.TaskWhereInput;
export const OPEN = { state: { in: ['offered', 'queued', 'running'] } } satisfies Prisma.AttemptWhereInput;

/** Only the lifecycle writes these rows, so their JSON has the shapes it gave them. */
export function asTaskRow(row: Prisma.TaskGetPayload<typeof TASK_ROW>): TaskRow {
  return row as unknown as TaskRow;
}

/** The attempt that speaks for the task. */
export function currentAttempt({ attempts, attemptId }: TaskRow): AttemptRow | undefined {
  return attemptId === null ? undefined : attempts.at(-1);
}

export function isInLine({ status, attemptId }: TaskRow): boolean {
  return status === 'queued' && attemptId === null;
}

/** The attempts that ran, or may have. An offer that was taken back or turned down is not one. */
export function runsOf({ attempts }: Pick<TaskRow, 'attempts'>): AttemptRow[] {
  return attempts.filter(({ startedAt, outcome }) =>
    outcome === 'refused' ? false : startedAt !== null || (outcome !== null && !NEVER_RAN.has(outcome)),
  );
}

const NEVER_RAN = new Set<Api.OutcomeKind>(['withdrawn', 'skipped', 'stopped']);
