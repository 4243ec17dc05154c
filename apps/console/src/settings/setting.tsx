import type { SettingsPatch } from '@leeway/protocol';
import { type ReactNode, useId } from 'react';
import { hub } from '../hub/client.js';
import { refresh, useIsOwner } from '../hub/queries.js';
import { type Filled, Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';

export async function saveSettings(patch: SettingsPatch): Promise<void> {
  await hub.changeSettings(patch);
  showToast('good', 'The settings are saved.');
  await refresh('settings', 'accounts', 'round');
}

interface SettingProps {
  title: string;
  about: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Setting({ title, about, action, children }: SettingProps): ReactNode {
  const id = useId();
  return (
    <section className="setting" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <p className="muted">{about}</p>
        {action}
      </header>
      <div>{children}</div>
    </section>
  );
}

export function SettingForm({
  patch,
  children,
  ...setting
}: SettingProps & { patch: (filled: Filled) => SettingsPatch }): ReactNode {
  const isOwner = useIsOwner();
  return (
    <Setting {...setting}>
      <div className="card">
        <Form label="Save" look="plain" readOnly={!isOwner} onSubmit={(filled) => saveSettings(patch(filled))}>
          {children}
        </Form>
      </div>
    </Setting>
  );
}
