import type { Cost, Estimate, Outcome, Placement, Waiting } from '@leeway/protocol';
import type { AttemptRow } from './task-row.js';
import type { TaskFacts, TaskState } from './task-state.js';

export type NewAttempt = Pick<AttemptRow, 'id' | 'machineId' | 'machineName' | 'cwd' | 'accountChoice'>;

/** What may be changed without moving a task. */
export type Amendment = Partial<Pick<TaskFacts, 'priority' | 'notBefore' | 'leadId' | 'chainId' | 'chainMachineId'>>;

interface Report {
  attemptId: string;
  estimate?: Estimate;
}

interface RunReport extends Report {
  folder?: string;
  peak?: Cost;
}

/** Everything that can happen to a task. Times are on the hub's clock. */
export interface TaskEvents {
  // The line decides.
  wait: { waiting: Waiting; placement?: Placement };
  /** `waiting` is what it is known to wait for there. One that cannot start soon is not `booked` until it starts. */
  offer: { attempt: NewAttempt; booked: boolean; waiting?: Waiting; placement?: Placement };
  fail: { reason: string | null };
  withdraw: object;

  // Its machine reports.
  queued: Report & { waiting: Waiting | null; unstored?: boolean };
  started: RunReport & { startedAt: Date; swollen?: boolean; silentSince?: Date };
  ended: RunReport & { outcome: Outcome; startedAt?: Date; endedAt?: Date };

  // The hub notices.
  /** With null, its machine is connected again. */
  unheard: { since: Date | null };
  /** Whether its machine left the attempt out of its list. The second time running, the attempt is lost. */
  listed: { attemptId: string; missing: boolean };
  /** Gives it up for lost, though its machine may still run it. */
  abandon: { reason: string };
  skip: { reason: string };

  // A person or a lead asks.
  stop: { reason?: string };
  amend: { facts: Amendment };
}

export type TaskEvent<Type extends keyof TaskEvents = keyof TaskEvents> = {
  [Each in Type]: { type: Each } & TaskEvents[Each];
}[Type];

/** What must happen beyond the task's own row. Each is harmless to repeat. */
export type Effect =
  | { type: 'book'; attempt: AttemptRow }
  | { type: 'release'; attempt: AttemptRow; outcome?: Outcome }
  | { type: 'hint'; machineId: string }
  | { type: 'wake'; kind: 'handed-on' | 'other-vendor' | 'task-swelled' | 'task-silent'; attempt: AttemptRow }
  /** With no attempt, the decision that keeps the task in the line. */
  | { type: 'record'; placement: Placement; attemptId?: string }
  /** A machine would wait for ever on a prerequisite that has left it. */
  | { type: 'recall-dependents' }
  /** Wakes its lead, frees its parent, and skips what comes after it unless it is done. */
  | { type: 'announce-end' };

export interface Transition {
  task: TaskState;
  effects: Effect[];
}

export interface Rules {
  now: Date;
  maxAttempts: number;
}
