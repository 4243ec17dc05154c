import type { Task } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { createStore } from '../store.js';

/** Every task that a list, an event or an action has shown this page, by id. */
export const knownTasks = createStore<ReadonlyMap<string, Task>>(new Map());

/** Answers and events may arrive in any order: the higher revision wins. */
export function rememberTasks(tasks: readonly Task[]): void {
  const known = new Map(knownTasks.get());
  for (const task of tasks) {
    if (task.revision >= (known.get(task.id)?.revision ?? 0)) known.set(task.id, task);
  }
  knownTasks.set(known);
}

/** Takes in the hub's whole list of unfinished tasks, page by page, and forgets those that ended unseen. */
export async function replaceUnfinished(pages: AsyncIterable<{ tasks: Task[] }>): Promise<void> {
  const before = new Set([...knownTasks.get().values()].filter(({ status }) => !hasEnded(status)));
  for await (const { tasks } of pages) rememberTasks(tasks);
  // Whatever a page or an event has mentioned since is a new object.
  knownTasks.set(new Map([...knownTasks.get()].filter(([, task]) => !before.has(task))));
}
