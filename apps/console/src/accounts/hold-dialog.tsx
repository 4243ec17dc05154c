import type { Account } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { Pause } from 'lucide-react';
import type { Action } from '../ui/action.js';
import { closeDialog, Dialog, openDialog } from '../ui/dialog.js';
import { Input } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { accountName, hold } from './account-actions.js';

export function holdWithReason(account: Account): Action {
  const dialog = (
    <Dialog title={`Hold ${accountName(account)}`}>
      <Form label="Hold" onSubmit={({ reason }) => hold(account, reason).then(closeDialog)}>
        <p className="muted">It takes no new hires until you release it. Its live seats carry on.</p>
        <Input label="Reason" hint="Optional. Leads see it." name="reason" maxLength={LIMITS.sentenceCharacters} />
      </Form>
    </Dialog>
  );
  return { label: 'Hold…', icon: Pause, run: () => openDialog(dialog) };
}
