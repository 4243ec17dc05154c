import type { Account } from '@leeway/protocol';
import { Pencil } from 'lucide-react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { Input } from '../ui/fields.js';
import type { FormPatch } from '../ui/form-controls.js';
import { Form } from '../ui/form.js';
import { accountName } from './account-actions.js';

export function rename(account: Account): Action {
  async function save({ name }: FormPatch<Pick<Account, 'name'>>): Promise<void> {
    await hub.renameAccount(account.id, name ?? '');
    await refresh('accounts', 'round', 'settings');
  }
  const dialog = (
    <Dialog title={`Rename ${accountName(account)}`}>
      <Form label="Rename" onSave={save}>
        <Input label="Name" hint="No other account may have it." name="name" required given={account.name} />
      </Form>
    </Dialog>
  );
  return { label: 'Rename', subject: accountName(account), icon: Pencil, run: () => openDialog(dialog) };
}
