import type { HireDefaults, Settings } from '@leeway/protocol';
import { Pencil, Plus, Trash2, UserCog } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Action, ActionButton } from '../ui/action.js';
import { askFirst, closeDialog, Dialog, openDialog } from '../ui/dialog.js';
import { Input } from '../ui/fields.js';
import { type Filled, Form } from '../ui/form.js';
import { Empty } from '../ui/page.js';
import { facts, HARNESS_NAMES } from '../words.js';
import { HireFields, hirePatch } from './hire-fields.js';
import { saveSettings, Setting } from './setting.js';

export const ADD_ROLE: Action = { label: 'Add a role', icon: Plus, run: () => openDialog(<RoleDialog />) };

export function editRole(name: string, defaults: HireDefaults): Action {
  return {
    label: 'Edit',
    subject: name,
    icon: Pencil,
    run: () => openDialog(<RoleDialog name={name} defaults={defaults} />),
  };
}

export function removeRole(name: string): Action {
  return {
    label: 'Remove',
    subject: name,
    icon: Trash2,
    run: () =>
      askFirst({
        question: `Remove the role ${name}?`,
        consequence: 'A hire that names it is refused from then on.',
        label: 'Remove the role',
        run: () => saveSettings({ roles: { [name]: null } }),
      }),
  };
}

export function Roles({ roles }: Pick<Settings, 'roles'>): ReactNode {
  const named = Object.entries(roles);
  return (
    <Setting title="Roles" about="Named defaults for a hire." action={<ActionButton action={ADD_ROLE} />}>
      {named.length === 0 ? (
        <Empty icon={UserCog} title="No roles yet">
          <p>
            Add one such as “reviewer”, then ask for it with <code>leeway hire --role reviewer</code>.
          </p>
        </Empty>
      ) : (
        <ul className="card">
          {named.map(([name, defaults]) => (
            <li key={name} className="row">
              <div className="row-words">
                <strong>{name}</strong>
                <small>
                  {facts(
                    defaults.harness ? HARNESS_NAMES[defaults.harness] : 'Either harness',
                    defaults.model,
                    defaults.account ?? 'account by rank',
                  )}
                </small>
              </div>
              <div className="actions">
                <ActionButton action={editRole(name, defaults)} look="quiet" />
                <ActionButton action={removeRole(name)} look="quiet" />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Setting>
  );
}

function RoleDialog({ name, defaults }: { name?: string; defaults?: HireDefaults }): ReactNode {
  async function save(filled: Filled): Promise<void> {
    await saveSettings({ roles: { [name ?? filled.name ?? '']: hirePatch(filled) } });
    closeDialog();
  }
  return (
    <Dialog title={name ? `Edit the role ${name}` : 'Add a role'}>
      <Form label="Save" onSubmit={save}>
        {!name && <Input label="Name" name="name" required />}
        <HireFields defaults={defaults} />
      </Form>
    </Dialog>
  );
}
