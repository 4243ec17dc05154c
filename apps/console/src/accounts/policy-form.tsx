import type { Account } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { refresh, useIsOwner } from '../hub/queries.js';
import { Checkbox, Input, TextArea } from '../ui/fields.js';
import { type Filled, Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';

export function PolicyForm({ account: { id, policy } }: { account: Account }): ReactNode {
  async function save({ keepBackPercent, folders, allowOverage }: Filled): Promise<void> {
    await hub.changePolicy(id, {
      keepBackPercent: Number(keepBackPercent),
      folders: folders?.split(/\s*\n\s*/) ?? [],
      allowOverage: allowOverage !== undefined,
    });
    showToast('good', 'The policy is saved.');
    await refresh('accounts');
  }

  return (
    <div className="card">
      <Form label="Save" look="plain" readOnly={!useIsOwner()} onSubmit={save}>
        <Input
          label="Keep back (%)"
          hint="Hires leave this share of each window for you."
          name="keepBackPercent"
          type="number"
          min={0}
          max={100}
          step="any"
          required
          defaultValue={policy.keepBackPercent}
        />
        <TextArea
          label="Only for these folders"
          hint="One absolute path a line. Leave it empty for any folder."
          name="folders"
          rows={2}
          spellCheck={false}
          defaultValue={policy.folders.join('\n')}
        />
        <Checkbox
          label="Allow paid overage"
          hint="Work may go past 100%, which costs money."
          name="allowOverage"
          defaultChecked={policy.allowOverage}
        />
      </Form>
    </div>
  );
}
