import type { Task } from '@leeway/protocol';
import { useMemo } from 'react';
import { searchable, useTaskPages } from '../tasks/task-queries.js';
import { useSettled } from '../ui/use-settled.js';
import { wordsOf } from '../words.js';

/** These name what to do with a task, so the hub is not asked to find them in one. */
const VERBS = ['open', 'start', 'now', 'stop', 'retry'];
const limit = 20;

/** The hub searches every task. Those first in the line are asked for apart, so that newer ones do not crowd them out. */
export function useFoundTasks(typed: string): Task[] {
  const words = wordsOf(useSettled(typed)).filter((word) => !VERBS.some((verb) => verb.startsWith(word)));
  const search = searchable(words.join(' '));
  const inLine = useTaskPages({ search, limit, status: 'queued', order: 'line' }).data;
  const newest = useTaskPages({ search, limit }).data;
  return useMemo(
    () => [...new Map([...(inLine ?? []), ...(newest ?? [])].map((task) => [task.id, task])).values()],
    [inLine, newest],
  );
}
