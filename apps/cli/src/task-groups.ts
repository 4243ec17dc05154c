import type { HubClient } from '@leeway/client';
import { everyPage } from '@leeway/client/paging';
import type { Task, TaskFilter } from '@leeway/protocol';

export type Group = Pick<TaskFilter, 'batch' | 'backlog'>;

/** Newest first. */
export async function tasksIn(hub: HubClient, filter: Group & Pick<TaskFilter, 'status'>): Promise<Task[]> {
  const pages = await everyPage((page) => hub.tasks({ ...filter, ...page }));
  // A 0.1.0 hub ignores a filter that it does not know, and would list everything.
  return pages.flatMap(({ tasks }) => tasks).filter(({ backlog }) => !filter.backlog || backlog === filter.backlog);
}
