import type { BacklogFile } from '@leeway/backlog';
import type { BacklogRequest, Machine } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { askingOnce, hub } from '../hub/client.js';
import { taskPath, TASKS } from '../shell/destinations.js';
import { showToast } from '../ui/toasts.js';
import { count } from '../words.js';
import { BacklogPlanAnswer, leftOutWords } from './backlog-plan.js';
import { PlacementAnswer } from './placement-answer.js';
import { refreshTasks, warnIfNarrowed } from './task-actions.js';
import { type TaskFields, taskRequest } from './task-fields.js';

type Fields = TaskFields & { name?: string; items?: string };

/** What New task's two buttons do. */
interface Submission {
  /** Of the button that asks, and submits nothing. */
  label: string;
  ask: (fields: Fields) => Promise<ReactNode>;
  submit: (fields: Fields) => Promise<void>;
}

export function taskSubmission(machines: Machine[]): Submission {
  return {
    label: 'Where would it go?',
    ask: async (fields) => <PlacementAnswer placement={await askingOnce().dryRun(taskRequest(fields, machines))} />,
    async submit(fields) {
      const task = await hub.submitTask(taskRequest(fields, machines));
      warnIfNarrowed(task);
      navigate(taskPath(task.id));
    },
  };
}

export function backlogSubmission(machines: Machine[]): Submission {
  /** The other fields are each item's defaults. */
  async function read({ name = '', items = '', ...fields }: Fields): Promise<[BacklogRequest, BacklogFile]> {
    // Fetched only now, since it is large and most visits never need it.
    const { itemsOf, readBacklog } = await import('@leeway/backlog');
    const file = readBacklog(items);
    const { cwd, project, ...shared } = taskRequest(fields, machines);
    const entries = file.entries.map(({ line, fields: own }) => {
      const place = 'cwd' in own || 'project' in own ? {} : { cwd, project };
      return { line, fields: { ...shared, ...place, ...own } };
    });
    return [{ name, items: itemsOf(entries) }, file];
  }

  return {
    label: 'Does it fit?',
    async ask(fields) {
      const [request, file] = await read(fields);
      return <BacklogPlanAnswer plan={await askingOnce().planBacklog(request)} file={file} />;
    },
    async submit(fields) {
      const [request, file] = await read(fields);
      const backlog = await hub.submitBacklog(request);
      const { name, added, items } = backlog;
      const known = items.length > added ? `, which already had the other ${items.length - added}` : '';
      showToast('good', `Added ${count(added, 'task')} to ${name}${known}. ${leftOutWords(file)}`);
      warnIfNarrowed(backlog);
      navigate(TASKS.path);
      void refreshTasks();
    },
  };
}
