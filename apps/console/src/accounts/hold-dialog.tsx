import type { Account, HoldRequest } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Action } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft } from '../ui/drafts.js';
import { Input } from '../ui/fields.js';
import { Form } from '../ui/form.js';
import { accountName, hold } from './account-actions.js';

export function holdWithReason(account: Account): Action {
  return { label: 'Hold…', icon: Pause, run: () => openDialog(<HoldDialog account={account} />) };
}

function HoldDialog({ account }: { account: Account }): ReactNode {
  const draft = useDraft(`hold ${account.id}`);
  return (
    <Dialog title={`Hold ${accountName(account)}`}>
      <Form label="Hold" draft={draft} onSubmit={({ reason }: HoldRequest) => hold(account, reason)}>
        <p className="muted">It takes no new hires until you release it. Its live seats carry on.</p>
        <Input label="Reason" hint="Optional. Leads see it." name="reason" maxLength={LIMITS.sentenceCharacters} />
      </Form>
    </Dialog>
  );
}
