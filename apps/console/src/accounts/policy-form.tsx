import type { Account, AccountPolicy } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { refresh, useIsOwner, useLinkedMachines } from '../hub/queries.js';
import { foldersAt } from '../machines/home-folders.js';
import { useDraft } from '../ui/drafts.js';
import { Checkbox, Input, TextArea } from '../ui/fields.js';
import type { FormPatch } from '../ui/form-controls.js';
import { Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';

type PolicyFields = Omit<AccountPolicy, 'folders'> & { folders: string };

export function PolicyForm({ account: { id, policy, machines } }: { account: Account }): ReactNode {
  const ownMachines = useLinkedMachines().filter(({ name }) => machines.includes(name));

  async function save({ folders, ...changes }: FormPatch<PolicyFields>): Promise<void> {
    const paths = folders === null ? [] : folders?.split(/\s*\n\s*/);
    await hub.changePolicy(id, {
      ...(changes as Partial<AccountPolicy>),
      folders: paths?.flatMap((path) => foldersAt(path, ownMachines)),
    });
    showToast('good', 'The policy is saved.');
    await refresh('accounts', 'round');
  }

  return (
    <div className="card">
      <Form label="Save" look="plain" readOnly={!useIsOwner()} draft={useDraft(`policy ${id}`)} onSave={save}>
        <Input
          label="Keep back (%)"
          hint="Hires leave this share of each window for you."
          name="keepBackPercent"
          type="number"
          step="any"
          required
          given={policy.keepBackPercent}
        />
        <TextArea
          label="Only for these folders"
          hint="One a line, starting with / or ~/. Leave it empty for any folder."
          name="folders"
          rows={2}
          spellCheck={false}
          given={policy.folders.join('\n')}
        />
        <Checkbox
          label="Keep other accounts out of them"
          hint="Work in these folders may use only accounts that are fenced to them."
          name="exclusive"
          given={policy.exclusive}
        />
        <Checkbox
          label="Allow paid overage"
          hint="Work may go past 100%, which costs money."
          name="allowOverage"
          given={policy.allowOverage}
        />
      </Form>
    </div>
  );
}
