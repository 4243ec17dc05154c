import type { Task } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { CircleStop, Zap } from 'lucide-react';
import { hub } from '../hub/client.js';
import type { Action } from '../ui/action.js';
import { askFirst } from '../ui/dialog.js';
import { showToast } from '../ui/toasts.js';
import { rememberTasks } from './known-tasks.js';

type Subject = Pick<Task, 'id' | 'title' | 'status' | 'waiting'>;

/** Null where the task's machine would refuse. */
export function startNow({ id, title, waiting }: Subject): Action | null {
  if (!waiting?.canStartNow) return null;
  return {
    label: 'Start now',
    subject: title,
    icon: Zap,
    async run() {
      rememberTasks([await hub.startNow(id)]);
      showToast('good', `Starting “${title}”.`);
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
        consequence:
          'It cannot be resumed, and any task that comes after it is skipped. Files it changed stay changed.',
        label: 'Stop the task',
        run: async () => rememberTasks([await hub.stopTask(id)]),
      }),
  };
}
