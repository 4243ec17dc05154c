import type { TaskStatus, Waiting } from '@leeway/protocol';
import { wait } from '../placement/no-place.js';
import type { AttemptRow, TaskRow } from './task-row.js';

export type FinalStatus = Exclude<TaskStatus, 'queued' | 'running'>;

export interface TaskEnd extends Pick<TaskRow, 'reason' | 'endedAt' | 'exitCode' | 'result' | 'deniedTools'> {
  status: FinalStatus;
}

/** In the hub's line. `waiting` is null until the line has looked at it. */
export interface InLine {
  name: 'in-line';
  waiting: Waiting | null;
}

/** A machine has been offered it, has it in its queue, or runs it. */
export interface OnMachine {
  name: 'offered' | 'queued' | 'running';
  attempt: AttemptRow;
}

export interface EndedPhase {
  name: 'ended';
  end: TaskEnd;
}

export type Phase = InLine | OnMachine | EndedPhase;

/** What holds of a task in any phase. */
export type TaskFacts = Omit<TaskRow, keyof TaskEnd | 'waiting' | 'attemptId' | 'attempts'>;

export interface TaskState<In extends Phase = Phase> {
  facts: TaskFacts;
  phase: In;
  /** The attempts that no longer speak for it, oldest first. One may still be open on a machine that went unheard. */
  former: AttemptRow[];
}

export function stateOf(row: TaskRow): TaskState {
  const { status, reason, endedAt, exitCode, result, deniedTools, waiting, attemptId, attempts, ...facts } = row;
  if (status !== 'queued' && status !== 'running') {
    const end = { status, reason, endedAt, exitCode, result, deniedTools };
    return { facts, former: attempts, phase: { name: 'ended', end } };
  }
  const attempt = attemptId === null ? undefined : attempts.at(-1);
  if (!attempt) return { facts, former: attempts, phase: { name: 'in-line', waiting } };
  return { facts, former: attempts.slice(0, -1), phase: onMachine(attempt) };
}

export function onMachine(attempt: AttemptRow): OnMachine {
  return { name: attempt.state as OnMachine['name'], attempt };
}

export const NO_END = { reason: null, endedAt: null, exitCode: null, result: null, deniedTools: [] };

export function rowOf({ facts, former, phase }: TaskState): TaskRow {
  const row = { ...facts, ...NO_END, status: 'queued' as const, waiting: null, attemptId: null, attempts: former };
  if (phase.name === 'ended') return { ...row, ...phase.end };
  if (phase.name === 'in-line') return { ...row, waiting: phase.waiting };
  const { attempt } = phase;
  const status = phase.name === 'running' ? 'running' : 'queued';
  return { ...row, status, waiting: shownWaiting(phase), attemptId: attempt.id, attempts: [...former, attempt] };
}

function shownWaiting({ name, attempt: { unheardSince, wanted, machineName, waiting } }: OnMachine): Waiting | null {
  if (name === 'running') return null;
  if (unheardSince === null) return waiting;
  if (wanted === 'stop') return wait('machine', `Stops when ${machineName} is heard from`);
  return wait('machine', `Waiting to hear from ${machineName}, which has it`);
}
