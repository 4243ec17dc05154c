import type { BatchPart, Task } from '@leeway/protocol';
import type { HubClient } from './hub-client.js';

/** Others in the same checkout were most likely sent just before. */
const NEWEST_TASKS = 20;

function editsInPlace({ prompt, endpoint, permission, worktree }: BatchPart): boolean {
  return prompt !== undefined && endpoint === undefined && permission !== 'read-only' && !worktree;
}

/** Whether a task just sent will edit a folder that another unfinished one does, other than in turn. */
export async function sharesCheckout(hub: HubClient, sent: Task[], requests: BatchPart[]): Promise<boolean> {
  const answers = sent.map(async (task, index) => requests[index] && hasCompany(hub, task, requests[index]));
  // The tasks have been accepted, and a failure to give advice must not look as though they had not.
  return Promise.all(answers).then(
    (all) => all.includes(true),
    () => false,
  );
}

async function hasCompany(hub: HubClient, task: Task, request: BatchPart): Promise<boolean> {
  if (!editsInPlace(request) || task.after.length > 0) return false;
  const { tasks } = await hub.tasks({ status: 'unfinished', limit: NEWEST_TASKS });
  const near = tasks.filter(
    ({ id, worktree, cwd }) => id !== task.id && !worktree && (request.project !== undefined || cwd === task.cwd),
  );
  for (const { id } of near) {
    const { request: other, after } = await hub.task(id);
    if (editsInPlace(other) && other.project === request.project && !after.includes(task.id)) return true;
  }
  return false;
}
