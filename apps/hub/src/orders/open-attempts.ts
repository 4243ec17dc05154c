import type { TaskLookup } from '../lifecycle/live-tasks.js';
import type { AttemptRow, TaskRow } from '../lifecycle/task-row.js';

export interface OpenAttempt {
  task: TaskRow;
  attempt: AttemptRow;
}

/** What the hub believes that a machine has or is about to get, oldest task first. */
export function openAttemptsOn(machineId: string, tasks: TaskLookup): OpenAttempt[] {
  return tasks
    .by('machine', machineId)
    .flatMap((task) =>
      task.attempts
        .filter((attempt) => attempt.state !== 'ended' && attempt.machineId === machineId)
        .map((attempt) => ({ task, attempt })),
    );
}
