import type { HireDefaults, Settings } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { useQuery } from '@tanstack/react-query';
import { Pencil, Plus, Trash2, UserCog } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { settingsQuery } from '../hub/queries.js';
import { type Action, ActionButton } from '../ui/action.js';
import { askFirst, Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { useDraft } from '../ui/drafts.js';
import { Input } from '../ui/fields.js';
import type { FormPatch } from '../ui/form-controls.js';
import { Form } from '../ui/form.js';
import { Empty } from '../ui/page.js';
import { facts, HARNESS_TITLES } from '../words.js';
import { HireFields } from './hire-fields.js';
import { saveSettings, Setting } from './setting.js';
import { SettingsFaults } from './settings-faults.js';

export const ADD_ROLE: Action = { label: 'Add a role', icon: Plus, run: () => openDialog(<AddRoleDialog />) };

export function editRole(name: string): Action {
  return {
    label: 'Edit',
    subject: name,
    icon: Pencil,
    run: () => openDialog(<EditRoleDialog name={name} />),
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
                    defaults.harness ? HARNESS_TITLES[defaults.harness] : 'Either harness',
                    defaults.model,
                    defaults.account ?? 'account by rank',
                  )}
                </small>
                <SettingsFaults role={name} />
              </div>
              <div className="actions">
                <ActionButton action={editRole(name)} look="quiet" />
                <ActionButton action={removeRole(name)} look="quiet" />
              </div>
            </li>
          ))}
        </ul>
      )}
    </Setting>
  );
}

function AddRoleDialog(): ReactNode {
  async function add({ name, ...defaults }: HireDefaults & { name: string }): Promise<void> {
    const { roles } = await hub.settings();
    if (Object.hasOwn(roles, name))
      throw new Error(`There is already a role called ${name}. Edit it, or choose another name.`);
    await saveSettings({ roles: { [name]: defaults } });
  }
  return (
    <Dialog title="Add a role">
      <Form label="Save" draft={useDraft('new role')} onSubmit={add}>
        <Input label="Name" name="name" required pattern=".*\S.*" maxLength={LIMITS.nameCharacters} />
        <HireFields />
      </Form>
    </Dialog>
  );
}

function EditRoleDialog({ name }: { name: string }): ReactNode {
  const roles = new Map(Object.entries(useQuery(settingsQuery).data?.roles ?? {}));
  const save = (changes: FormPatch<HireDefaults>): Promise<void> => saveSettings({ roles: { [name]: changes } });
  return (
    <Dialog title={`Edit the role ${name}`}>
      <Form label="Save" draft={useDraft(`role ${name}`)} onSave={save}>
        <HireFields given={roles.get(name)} />
      </Form>
    </Dialog>
  );
}
