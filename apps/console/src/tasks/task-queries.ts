import type { Task, TaskCounts, TaskDetail, TaskQuery } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { hub } from '../hub/client.js';
import { queryClient } from '../hub/queries.js';

const PAGE_SIZE = 100;

export const detailKey = (id: string): string[] => ['tasks', 'detail', id];
export const searchable = (search: string): string | undefined =>
  search.trim().slice(0, LIMITS.titleCharacters).toWellFormed() || undefined;

/** A task's own page shows an event at once. Answers and events may arrive in any order: the higher revision wins. */
export function showAtOnce(task: Task): void {
  queryClient.setQueryData<TaskDetail>(detailKey(task.id), (shown) =>
    shown && task.revision >= shown.revision ? { ...shown, ...task } : undefined,
  );
}

interface TaskPages {
  data: Task[] | undefined;
  error: Error | null;
  /** Null once every one is here. */
  loadMore: (() => void) | null;
}

/** In the hub's order, a page at a time. */
export function useTaskPages(query: Partial<TaskQuery>): TaskPages {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['tasks', 'list', query],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor }) => hub.tasks({ limit: PAGE_SIZE, ...query, cursor }),
    getNextPageParam: ({ nextCursor }) => nextCursor,
    // While a new search is answered, the same view's last one stays.
    placeholderData: (shown, before) =>
      (before?.queryKey[2] as Partial<TaskQuery> | undefined)?.status === query.status ? shown : undefined,
  });
  // A task that moved between the reading of two pages may be in both.
  const tasks = useMemo(
    () => data && [...new Map(data.pages.flatMap((page) => page.tasks).map((task) => [task.id, task])).values()],
    [data],
  );
  return { data: tasks, error, loadMore: hasNextPage ? () => void fetchNextPage() : null };
}

export function useTaskCounts(search: string | undefined): TaskCounts | undefined {
  return useQuery({
    queryKey: ['tasks', 'counts', search],
    queryFn: () => hub.taskCounts({ search }),
    placeholderData: keepPreviousData,
  }).data;
}
