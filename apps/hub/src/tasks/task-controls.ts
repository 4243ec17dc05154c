import type { Task } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Refusal } from '../platform/refusal.js';
import { stopTask } from './ending.js';
import type { TaskChange } from './task-change.js';
import { TaskDesk } from './task-desk.js';
import { noSuchTask, TaskQueries, visibleTo } from './task-queries.js';
import { type TaskRow, UNFINISHED } from './task-row.js';

/** A machine usually confirms well within this, and then the answer can show the task as stopped or started. */
const CONFIRMATION_SECONDS = 2;

/** Stop and Start now. */
@Injectable()
export class TaskControls {
  constructor(
    private readonly desk: TaskDesk,
    private readonly queries: TaskQueries,
    private readonly agents: Agents,
    private readonly machines: MachineDirectory,
  ) {}

  async stop(id: string, caller: Caller): Promise<Task> {
    const { machineId } = await this.desk.change(async (change) => {
      const task = await findOwn(change, id, caller);
      if (hasEnded(task.status) && task.status !== 'stopped') {
        throw new Refusal('task_ended', `“${task.title}” has already ended (${task.status}).`);
      }
      for (const each of [task, ...(await change.find({ ...UNFINISHED, parentId: id }))]) await stopTask(change, each);
      return task;
    });
    return this.queries.one(id, caller, this.machines.get(machineId ?? '')?.connected ? CONFIRMATION_SECONDS : 0);
  }

  /** What Start now may pass is for the machine to say: only it knows why the task waits at this moment. */
  async startNow(id: string, caller: Caller): Promise<Task> {
    // Just after a submission, the machine has yet to take the task and say whether it waits.
    const isJudged = ({ status, waiting }: Task): boolean => status !== 'queued' || waiting !== null;
    await this.queries.until(id, caller, isJudged, CONFIRMATION_SECONDS);
    const { status, title, waiting, attemptId, machineId, machineName } = await this.desk.change((change) =>
      findOwn(change, id, caller),
    );
    if (status !== 'queued')
      throw cannotStart(`“${title}” is not waiting: it has ${hasEnded(status) ? 'ended' : 'started'}.`);
    if (attemptId === null || machineId === null) {
      throw cannotStart(`Start now only goes past a wait for room or a busy processor. ${waiting?.words ?? ''}.`);
    }
    if (!this.machines.get(machineId)?.connected)
      throw cannotStart(`${machineName ?? ''} is not connected, so it cannot be asked.`);
    const { refusal } = await this.agents.ask(machineId, 'task.start-now', { attemptId });
    if (refusal !== null) throw cannotStart(refusal);
    return this.queries.until(id, caller, (task) => task.status !== 'queued', CONFIRMATION_SECONDS);
  }
}

function cannotStart(detail: string): Refusal {
  return new Refusal('cannot_start_now', detail);
}

async function findOwn(change: TaskChange, id: string, caller: Caller): Promise<TaskRow> {
  const [task] = await change.find({ id, ...visibleTo(caller) });
  if (!task) throw noSuchTask(id);
  return task;
}
