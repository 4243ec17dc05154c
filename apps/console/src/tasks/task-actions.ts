import type { Priority, Task } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { ArrowUpDown, CircleStop, RotateCcw, Zap } from 'lucide-react';
import { navigate } from 'wouter/use-browser-location';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import { taskPath } from '../shell/destinations.js';
import type { Action } from '../ui/action.js';
import { askFirst } from '../ui/dialog.js';
import { showToast } from '../ui/toasts.js';
import { count } from '../words.js';

export type Subject = Pick<Task, 'id' | 'title' | 'status'>;

export const refreshTasks = (): Promise<void> => refresh('tasks', 'round');

/** For every answer that brings new tasks: they may have less permission than was asked for. */
export function warnIfNarrowed({ narrowed = [] }: { narrowed?: string | string[] }): void {
  for (const sentence of [narrowed].flat()) showToast('warning', sentence);
}

/** Follows a task to the one that continues it, if the person is still looking at it. */
export function followOn(fromId: string, toId: string): void {
  if (location.pathname === taskPath(fromId)) navigate(taskPath(toId));
}

/** Null where the hub would refuse. */
export function startNow({ id, title, waiting }: Subject & Pick<Task, 'waiting'>): Action | null {
  if (!waiting?.canStartNow) return null;
  return {
    label: 'Start now',
    subject: title,
    icon: Zap,
    async run() {
      await hub.startNow(id);
      showToast('good', `Starting “${title}”.`);
      await refreshTasks();
    },
  };
}

export function stop({ id, title, status }: Subject): Action | null {
  if (hasEnded(status)) return null;
  return {
    label: 'Stop',
    subject: title,
    icon: CircleStop,
    run: () =>
      askFirst({
        question: `Stop “${title}”?`,
        consequence: 'Any task that comes after it is skipped. Files it changed stay changed.',
        label: 'Stop the task',
        run: () => hub.stopTask(id).then(refreshTasks),
      }),
  };
}

export function retry({ id, title, status }: Subject): Action | null {
  if (!hasEnded(status)) return null;
  return {
    label: 'Retry',
    subject: title,
    icon: RotateCcw,
    async run() {
      const { broughtBack, ...retried } = await hub.retryTask(id);
      const others = broughtBack.length > 0 ? `, with ${count(broughtBack.length, 'task')} that it held up` : '';
      showToast('good', `“${title}” is in the line again${others}.`);
      warnIfNarrowed(retried);
      followOn(id, retried.id);
      await refreshTasks();
    },
  };
}

export function reprioritise({ id, title }: Subject, priority: Priority): Action {
  return {
    label: `Give ${priority} priority`,
    subject: title,
    icon: ArrowUpDown,
    run: () => hub.changeTask(id, { priority }).then(refreshTasks),
  };
}
