import type { SettingsPatch } from '@leeway/protocol';
import { type ReactNode, useId } from 'react';
import { hub } from '../hub/client.js';
import { refresh, useIsOwner } from '../hub/queries.js';
import { useDraft } from '../ui/drafts.js';
import { Form } from '../ui/form.js';
import { showToast } from '../ui/toasts.js';

export async function saveSettings(patch: SettingsPatch): Promise<void> {
  await hub.changeSettings(patch);
  showToast('good', 'The settings are saved.');
  await refresh('settings', 'accounts', 'round');
}

/** A field is named by its setting's path. No path is deeper than three, though a plan's name may hold a dot. */
function patchOf(changes: object): SettingsPatch {
  const patch: Record<string, Record<string, unknown>> = {};
  for (const [name, value] of Object.entries<unknown>({ ...changes })) {
    const [group = '', key = '', ...rest] = name.split('.');
    const inGroup = (patch[group] ??= {});
    inGroup[key] = rest.length > 0 ? { ...(inGroup[key] as object), [rest.join('.')]: value } : value;
  }
  return patch;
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

export function SettingForm({ children, ...setting }: SettingProps): ReactNode {
  const isOwner = useIsOwner();
  const draft = useDraft(`settings ${setting.title}`);
  return (
    <Setting {...setting}>
      <div className="card">
        <Form<object>
          label="Save"
          look="plain"
          readOnly={!isOwner}
          draft={draft}
          onSave={(changes) => saveSettings(patchOf(changes))}
        >
          {children}
        </Form>
      </div>
    </Setting>
  );
}
