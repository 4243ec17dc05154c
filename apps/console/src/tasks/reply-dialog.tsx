import type { ReplyRequest } from '@leeway/protocol';
import { Reply } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import type { Action } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft } from '../ui/drafts.js';
import { TextArea } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { followOn, refreshTasks, type Subject, warnIfNarrowed } from './task-actions.js';

export function reply(task: Subject): Action {
  return { label: 'Reply', subject: task.title, icon: Reply, run: () => openDialog(<ReplyDialog task={task} />) };
}

function ReplyDialog({ task: { id, title } }: { task: Subject }): ReactNode {
  async function send(request: ReplyRequest): Promise<void> {
    const task = await hub.replyToTask(id, request);
    warnIfNarrowed(task);
    followOn(id, task.id);
    void refreshTasks();
  }
  return (
    <Dialog title={`Reply to “${title}”`}>
      <Form label="Send" draft={useDraft(`reply ${id}`)} onSubmit={send}>
        <TextArea
          label="What to do next"
          hint="A new task carries on its session, with what it has changed so far."
          name="prompt"
          rows={4}
          required
        />
      </Form>
    </Dialog>
  );
}
