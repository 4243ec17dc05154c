import type { Priority, Task } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { ArrowUpDown, CircleStop, RotateCcw, X } from 'lucide-react';
import { createContext, type ReactNode, use, useSyncExternalStore } from 'react';
import { hub, sentenceOf } from '../hub/client.js';
import { useIsOwner } from '../hub/queries.js';
import { type Store, useStore } from '../store.js';
import { type Action, ActionButton } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { askFirst, Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { Select } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';
import { count } from '../words.js';
import { PRIORITIES, SPARE_HINT } from './priorities.js';
import { refreshTasks, warnIfNarrowed } from './task-actions.js';

/** Task ids. */
export type Selection = Store<ReadonlySet<string>>;
export const SelectionContext = createContext<Selection | null>(null);

function select(selection: Selection, id: string, isSelected: boolean): void {
  const ids = new Set(selection.get());
  if (isSelected) ids.add(id);
  else ids.delete(id);
  selection.set(ids);
}

function useSelection(): Selection {
  const selection = use(SelectionContext);
  if (!selection) throw new Error('A task can be selected only in a list that keeps a selection.');
  return selection;
}

export function SelectBox({ task: { id, title } }: { task: Task }): ReactNode {
  const selection = useSelection();
  const isSelected = useSyncExternalStore(selection.subscribe, () => selection.get().has(id));
  if (!useIsOwner()) return null;
  return (
    <label className="select-box">
      <input
        type="checkbox"
        aria-label={`Select: ${title}`}
        checked={isSelected}
        onChange={({ target }) => select(selection, id, target.checked)}
      />
    </label>
  );
}

/** Oldest first. One that is refused stays selected, and does not hold up the rest. */
async function forEach(
  tasks: Task[],
  selection: Selection,
  done: string,
  act: (id: string) => Promise<unknown>,
): Promise<void> {
  const refusals: string[] = [];
  for (const { id, title } of tasks.toSorted((one, other) => one.sequence - other.sequence)) {
    await act(id).then(
      () => select(selection, id, false),
      (error: unknown) => refusals.push(`“${title}”: ${sentenceOf(error)}`),
    );
  }
  if (refusals.length < tasks.length) showToast('good', `${done} ${count(tasks.length - refusals.length, 'task')}.`);
  if (refusals[0]) showToast('danger', `${count(refusals.length, 'task')} stayed as before. ${refusals[0]}`);
  await refreshTasks();
}

function stopAll(tasks: Task[], selection: Selection): Action {
  const confirmation = {
    question: `Stop ${count(tasks.length, 'task')}?`,
    consequence: 'Any task that comes after them is skipped. Files they changed stay changed.',
    label: `Stop ${count(tasks.length, 'task')}`,
    run: () => forEach(tasks, selection, 'Stopped', (id) => hub.stopTask(id)),
  };
  return { label: `Stop ${tasks.length}`, icon: CircleStop, run: () => askFirst(confirmation) };
}

function retryAll(tasks: Task[], selection: Selection): Action {
  // A retry brings back what was skipped behind it, which must not be retried again.
  const broughtBack = new Set<string | undefined>();
  async function retryOne(id: string): Promise<void> {
    if (broughtBack.has(id)) return;
    const retried = await hub.retryTask(id);
    warnIfNarrowed(retried);
    for (const { continues } of retried.broughtBack) broughtBack.add(continues?.taskId);
  }
  return { label: `Retry ${tasks.length}`, icon: RotateCcw, run: () => forEach(tasks, selection, 'Retried', retryOne) };
}

function reprioritiseAll(tasks: Task[], selection: Selection): Action {
  const save = (patch: { priority: Priority }): Promise<void> =>
    forEach(tasks, selection, `Gave ${patch.priority} priority to`, (id) => hub.changeTask(id, patch));
  const dialog = (
    <Dialog title={`The priority of ${count(tasks.length, 'waiting task')}`}>
      <Form label="Change" onSubmit={save}>
        <Select label="Priority" hint={SPARE_HINT} name="priority" options={PRIORITIES} />
      </Form>
    </Dialog>
  );
  return { label: 'Priority…', icon: ArrowUpDown, run: () => openDialog(dialog) };
}

/** It acts only on tasks that are still in the list. */
export function SelectionBar({ tasks }: { tasks: Task[] }): ReactNode {
  const selection = useSelection();
  const ids = useStore(selection);
  const selected = tasks.filter(({ id }) => ids.has(id));
  if (selected.length === 0) return null;
  const button = (actionOn: typeof stopAll, applies: (task: Task) => boolean): ReactNode =>
    selected.some(applies) && <ActionButton action={actionOn(selected.filter(applies), selection)} />;
  return (
    <div className="selection-bar card cluster" role="toolbar" aria-label="Selected tasks">
      <Button look="quiet" icon={X} aria-label="Clear the selection" onClick={() => selection.set(new Set())} />
      <strong role="status">{selected.length} selected</strong>
      {selected.length < tasks.length && (
        <Button look="quiet" onClick={() => selection.set(new Set(tasks.map(({ id }) => id)))}>
          Select all {tasks.length}
        </Button>
      )}
      <div className="actions">
        {button(reprioritiseAll, ({ status }) => status === 'queued')}
        {button(retryAll, ({ status }) => hasEnded(status))}
        {button(stopAll, ({ status }) => !hasEnded(status))}
      </div>
    </div>
  );
}
