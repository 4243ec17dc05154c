import type { Task, TaskPatch } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import { currentAttempt, isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { judge } from '../line/judge.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Refusal } from '../platform/refusal.js';
import { findOwn } from './own-task.js';
import { TaskQueries } from './task-queries.js';

/** A machine usually confirms well within this, and then the answer can show the task as stopped or started. */
const CONFIRMATION_SECONDS = 2;

/** Stop, Start now, and a change of priority. */
@Injectable()
export class TaskControls {
  constructor(
    private readonly lifecycle: Lifecycle,
    private readonly queries: TaskQueries,
    private readonly agents: Agents,
    private readonly machines: MachineDirectory,
  ) {}

  async stop(id: string, caller: Caller): Promise<Task> {
    const { machineId } = await this.lifecycle.change(async (change) => {
      const task = await findOwn(change, id, caller);
      if (hasEnded(task.status) && task.status !== 'stopped') throw alreadyEnded(task);
      stopTask(change, task);
      return task;
    });
    return this.queries.one(id, caller, this.machines.get(machineId ?? '')?.connected ? CONFIRMATION_SECONDS : 0);
  }

  /** A machine that has the task gives it back, so that it takes its new place in the line. */
  async change(id: string, { priority }: TaskPatch, caller: Caller): Promise<Task> {
    await this.lifecycle.change(async (change) => {
      const task = await findOwn(change, id, caller);
      if (hasEnded(task.status)) throw alreadyEnded(task);
      if (task.status === 'running')
        throw new Refusal('task_started', `“${task.title}” has started, so its priority no longer matters.`);
      if (task.priority === priority) return;
      change.apply(task, { type: 'amend', facts: { priority } });
      change.apply(task, { type: 'withdraw' });
    });
    return this.queries.one(id, caller);
  }

  /** What Start now may pass is for the machine to say: only it knows why the task waits at this moment. */
  async startNow(id: string, caller: Caller): Promise<Task> {
    await this.lifecycle.change(async (change) => hurry(change, await findOwn(change, id, caller)));
    // Just after an offer, the machine has yet to take the task and say whether it waits.
    const isJudged = ({ status, waiting }: Task): boolean => status !== 'queued' || waiting !== null;
    const judged = await this.queries.until(id, caller, isJudged, CONFIRMATION_SECONDS);
    if (judged.status !== 'queued') return judged;

    const attempt = await this.lifecycle.read((tasks) => tasks.unfinished([id]).map(currentAttempt)[0]);
    if (!attempt) throw onlyPastRoom(judged.waiting?.words);
    if (!this.machines.get(attempt.machineId)?.connected)
      throw cannotStart(`${attempt.machineName} is not connected, so it cannot be asked.`);
    const { refusal } = await this.agents.ask(attempt.machineId, 'task.start-now', { attemptId: attempt.id });
    const task = await this.queries.until(
      id,
      caller,
      ({ status }) => status !== 'queued',
      refusal === null ? CONFIRMATION_SECONDS : 0,
    );
    if (refusal !== null && task.status === 'queued') throw cannotStart(refusal);
    return task;
  }
}

/** With what it delegated. `reason` is for a stop that nobody asked for by name. */
export function stopTask(change: TaskChange, task: TaskRow, reason?: string): void {
  for (const each of [task, ...change.tasks.by('parent', task.id)]) {
    const attempt = currentAttempt(change.apply(each, { type: 'stop', reason }));
    const machine = attempt && change.machines.get(attempt.machineId);
    if (machine && !machine.connected && !attempt.unheardSince) {
      change.apply(each, { type: 'unheard', since: new Date(machine.lastHeardAt ?? change.now) });
    }
  }
}

/** Sends a task in the line to its best machine, whatever waits there or ahead of it. */
function hurry(change: TaskChange, task: TaskRow): void {
  const { status, title } = task;
  if (status !== 'queued')
    throw cannotStart(`“${title}” is not waiting: it has ${hasEnded(status) ? 'ended' : 'started'}.`);
  if (!isInLine(task)) return;
  const verdict = judge(change.apply(task, { type: 'amend', facts: { notBefore: null } }), change, { hurried: true });
  if (verdict.type !== 'offer') throw onlyPastRoom(verdict.type === 'wait' ? verdict.waiting.words : verdict.reason);
  change.apply(task, verdict);
}

function alreadyEnded({ title, status }: TaskRow): Refusal {
  return new Refusal('task_ended', `“${title}” has already ended (${status}).`);
}

function onlyPastRoom(why: string | null | undefined): Refusal {
  return cannotStart(`Start now only goes past a wait for room or a busy processor. ${why ?? ''}.`);
}

function cannotStart(detail: string): Refusal {
  return new Refusal('cannot_start_now', detail);
}
