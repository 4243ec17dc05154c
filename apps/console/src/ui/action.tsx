import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { sentenceOf } from '../hub/client.js';
import { useIsOwner } from '../hub/queries.js';
import { writesInDoubt } from '../hub/writes.js';
import { useStore } from '../store.js';
import { Button, type ButtonLook } from './button.js';
import { isSecondPress, noteChangeAt } from './double-press.js';
import { showToast } from './toasts.js';

/** Something a person can do. A page shows it as a button, and the palette as a command. */
export interface Action {
  label: string;
  /** What it acts on, where a page has many of its kind. */
  subject?: string;
  icon: LucideIcon;
  /** One that changes something at the hub gives a promise. */
  run: () => void | Promise<void>;
}

export function perform(action: Action): Promise<void> | undefined {
  return action.run()?.catch((error: unknown) => showToast('danger', sentenceOf(error)));
}

/** Shown only to the owner, and only where there is something to do. */
export function ActionButton({ action, look }: { action: Action | null; look?: ButtonLook }): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const isInDoubt = useStore(writesInDoubt) > 0;
  if (!useIsOwner() || !action) return null;

  async function press(pressed: Action, place: DOMRect): Promise<void> {
    const change = isSecondPress(place) ? undefined : perform(pressed);
    if (!change) return;
    setBusy(true);
    noteChangeAt(place);
    await change;
    noteChangeAt(place);
    setBusy(false);
  }

  return (
    <Button
      icon={action.icon}
      look={look}
      busy={isBusy && !isInDoubt}
      aria-label={action.subject && `${action.label}: ${action.subject}`}
      onClick={({ currentTarget }) => void press(action, currentTarget.getBoundingClientRect())}
    >
      {action.label}
    </Button>
  );
}
