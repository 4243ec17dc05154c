import { useMutation } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { sentenceOf } from '../hub/client.js';
import { useIsOwner } from '../hub/queries.js';
import { Button, type ButtonLook } from './button.js';
import { showToast } from './toasts.js';

/** Something a person can do. A page shows it as a button, and the palette as a command. */
export interface Action {
  label: string;
  /** What it acts on, where a page has many of its kind. */
  subject?: string;
  icon: LucideIcon;
  run: () => void | Promise<void>;
}

export async function perform(action: Action): Promise<void> {
  try {
    await action.run();
  } catch (error) {
    showToast('danger', sentenceOf(error));
  }
}

/** Shown only to the owner, and only where there is something to do. */
export function ActionButton({ action, look }: { action: Action | null; look?: ButtonLook }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: perform });
  if (!useIsOwner() || !action) return null;
  return (
    <Button
      icon={action.icon}
      look={look}
      busy={isPending}
      aria-label={action.subject && `${action.label}: ${action.subject}`}
      onClick={() => mutate(action)}
    >
      {action.label}
    </Button>
  );
}
