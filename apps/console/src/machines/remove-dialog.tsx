import type { Machine } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import { type Action, ActionButton } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { CloseDialog, openDialog } from '../ui/dialogs.js';
import { Form } from '../ui/form.js';
import { Loaded } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { count } from '../words.js';
import { drainOrResume } from './machine-actions.js';

const remove = (id: string): Promise<void> => hub.removeMachine(id).then(() => refresh('machines', 'accounts'));

/** Removing one that is already removed takes it off the list. */
export function removeMachine(machine: Machine): Action {
  const action = { subject: machine.name, icon: Trash2 };
  return machine.status === 'revoked'
    ? { ...action, label: 'Clear', run: () => remove(machine.id) }
    : { ...action, label: 'Remove', run: () => openDialog(<RemoveDialog machine={machine} />) };
}

function RemoveDialog({ machine }: { machine: Machine }): ReactNode {
  const { id, name, draining } = machine;
  const close = use(CloseDialog);
  const unfinished = useQuery({
    queryKey: ['tasks', 'on-machine', id],
    queryFn: () => hub.tasks({ machine: name, status: 'unfinished' }),
    gcTime: 0,
  });
  const drain = draining ? null : drainOrResume(machine);
  return (
    <Dialog title={`Remove ${name}?`}>
      <Loaded query={unfinished}>
        {({ tasks, nextCursor }) => (
          <Form label="Remove the machine" look="danger" onSubmit={() => remove(id)}>
            <p className="muted">
              It is cut off at once, and its token stops working. To bring it back, link it again.
            </p>
            {tasks.length > 0 && (
              <>
                <p>
                  It has {nextCursor && 'over '}
                  {count(tasks.length, 'unfinished task')}. Removing it stops what runs there. Draining lets that finish
                  first, and gives it no more.
                </p>
                <ShortList items={tasks} first={4}>
                  {(task) => (
                    <li key={task.id} className="row">
                      <span className="row-words">{task.title}</span>
                      <small>{task.condition.label}</small>
                    </li>
                  )}
                </ShortList>
                <ActionButton
                  action={drain && { ...drain, label: 'Drain instead', run: () => drain.run()?.then(close) }}
                />
              </>
            )}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
