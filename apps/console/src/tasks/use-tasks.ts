import type { Task } from '@leeway/protocol';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { hub } from '../hub/client.js';
import { pagesOf } from '../hub/queries.js';
import { useStore } from '../store.js';
import { knownTasks, rememberTasks, replaceUnfinished } from './known-tasks.js';

/** Every change to a task is an event, so these load once per connection. */
const ONCE = { staleTime: Infinity, gcTime: Infinity, refetchInterval: false } as const;

interface Tasks {
  tasks: ReadonlyMap<string, Task>;
  isLoading: boolean;
  error: Error | null;
  /** Null once every ended task is here. */
  loadOlder: (() => void) | null;
}

/** Every unfinished task, and the newest that have ended. */
export function useTasks(): Tasks {
  const unfinished = useQuery({
    ...ONCE,
    queryKey: ['tasks', 'unfinished'],
    queryFn: () => replaceUnfinished(pagesOf((page) => hub.tasks({ ...page, status: 'unfinished' }))).then(() => null),
  });
  const ended = useInfiniteQuery({
    ...ONCE,
    queryKey: ['tasks', 'ended'],
    initialPageParam: undefined as string | undefined,
    async queryFn({ pageParam: cursor }) {
      const { tasks, nextCursor } = await hub.tasks({ status: 'ended', cursor });
      rememberTasks(tasks);
      return { nextCursor };
    },
    getNextPageParam: ({ nextCursor }) => nextCursor,
  });
  return {
    tasks: useStore(knownTasks),
    isLoading: unfinished.isPending || ended.isPending,
    error: unfinished.error ?? ended.error,
    loadOlder: ended.hasNextPage ? () => void ended.fetchNextPage({ cancelRefetch: false }) : null,
  };
}
